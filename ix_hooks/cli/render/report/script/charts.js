// Draws charts with Plotly, which is loaded for the first one, and is not there without the `report` extra.

const pageLoaded = new Promise((resolve) => addEventListener("load", resolve));
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Plotly reads some tags and entities in its labels, and fills in `%{...}`.
function label(text) {
  return text.replace(/[&<>%]/g, (character) => `&#${character.charCodeAt(0)};`);
}

// `plan` is given the width, and returns `traces` and a `layout`, and perhaps `choose`, which is
// told of the mark that is clicked. All that a chart shows is also in a list, for the keyboard.
function chart(description, plan) {
  const holder = el("div.chart");
  holder.setAttribute("role", "img");
  holder.setAttribute("aria-label", description);
  // Only once the rest of the view has been painted.
  pageLoaded.then(() =>
    requestAnimationFrame(() => setTimeout(() => holder.isConnected && plot(holder, plan))),
  );
  return holder;
}

function plot(holder, plan) {
  if (!window.Plotly) document.body.append(el("script", document.getElementById("library").textContent));
  if (!window.Plotly) {
    holder.replaceWith(
      note("For a chart here, install ix-hooks with its report extra and write the page again."),
    );
    return;
  }
  const { traces, layout, choose } = plan(holder.clientWidth);
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: colour("line") };
  const themed = {
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    font: { family: getComputedStyle(holder).fontFamily, size: 12, color: colour("text") },
    hoverlabel: { bgcolor: colour("card"), bordercolor: colour("line"), font: { color: colour("text") } },
    margin: { l: 0, r: 0, t: 4, b: 0 },
    showlegend: false,
    hovermode: "closest",
    dragmode: false,
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  Plotly.newPlot(holder, traces, themed, { displayModeBar: false, doubleClick: false });
  holder.on("plotly_click", ({ points }) => choose?.(points[0].pointNumber));
  holder.on("plotly_hover", () => holder.classList.toggle("is-pointing", Boolean(choose)));
  holder.on("plotly_unhover", () => holder.classList.remove("is-pointing"));
}

function eraseCharts() {
  for (const holder of document.querySelectorAll(".js-plotly-plot")) Plotly.purge(holder);
}
