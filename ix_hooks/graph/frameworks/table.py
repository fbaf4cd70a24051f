"""The table of frameworks. Each one's module says what it resolves, what it does not, and where it was tried.

A framework's rules apply only while some indexed file shows that the project uses it. No configuration file
is ever executed.

To add a framework:

- Add a file beside this one, with a subclass of `base.Framework`. It says which files show that it is in use,
  adds facts after the language's own, and has an `op_` method for each of its rules. `kit` reads the syntax
  tree that the language left.
- If it has routes or requests, subclass `routing.base.WebFramework`; `routing` opens with a worked example.
  If it says what a dependency's values are, as for an ORM, subclass `base.Library` and name the `packages` in
  its row. Only Python asks those.
- Add a row here, with its language and the words that a file must hold to be shown to it. Its `paths` shows
  it files by their paths instead.
- Add examples under `tests/graph/frameworks/examples/<name>/`. One is `decoy.txt`: code that looks alike and
  must get no edge.
"""

from typing import NamedTuple


class Row(NamedTuple):
    name: str  # of its file, and of the operation that leads to its rules
    class_name: str
    languages: tuple[str, ...]
    # It is shown only the files that hold one of these, and is not even imported until there is one.
    triggers: tuple[bytes, ...]
    # A pattern for the paths of files that it is shown whatever they hold.
    paths: str = ""
    # Of a `Library`: the outside packages whose values it explains.
    packages: tuple[str, ...] = ()
    only_tests: bool = False  # whether no other file is shown to it


# How a path begins in a script: in a string, or after a base in a template.
_URL_STARTS = (b'"/', b"'/", b"`/", b"}/")
_CLIENT_WORDS = b"""fetch Fetch axios ky. ajax method: url: action= useSWR
    api. Api. API. http. Http lient. .post EventSource sendBeacon"""
_NEXT_FILES = r"(?:^|/)(?:pages/.*sx?$|next\.config\.|app/.*\b(?:page|route|sitemap|robots|manifest)\.)"
_NUXT_FILES = r"(?:^|/)(?:pages/.*\.vue$|server/(?:api|routes)/|nuxt\.config\.)"

# As in `vite.config.ts`, `electron.vite.config.js`, `webpack.base.js` and `config/webpack/base.js`.
_BUNDLER = (
    r"(?:astro|craco|next|nuxt|quasar|rollup|rsbuild|rspack|svelte|vite|vue|wxt)(?:[.-][\w.-]*)?\.conf[^/]*$"
    r"|(?:webpack|vitest)[^/]*$|webpack/[^/]+$|(?:vite\.(?:base|shared)|config-overrides)\.\w+$"
)
_RAILS = (b"Rails::", b"ActionController::", b"ActionMailer::", b".routes.draw")

# What a Python file holds that names code in a string: a mock, a loader or a setting.
_DOTTED_NAMES = (
    *(
        b"patch(",
        b"patch.",
        b"mocker.",
        b"import_string(",
        b"import_module(",
        b"from_object(",
        b"uvicorn.run(",
    ),
    *(
        b"_settings(",
        b"SETTINGS_MODULE",
        b"INSTALLED_APPS",
        b"MIDDLEWARE",
        b"LOGGING",
        b"dictConfig",
        b"Celery(",
    ),
    *(b"entry_points", b"pytest_plugins", b"handler40", b"default_app_config", b"async_task(", b"enqueue("),
)

FRAMEWORKS = (
    # Python's models, and names in strings.
    Row("pytest", "Pytest", ("python",), (b"test", b"fixture")),
    Row(
        "django_models",
        "DjangoModels",
        ("python",),
        (
            b"django.db",
            b"models.",
            b"ForeignKey(",
            b"get_model(",
            b"from_queryset(",
            b"AUTH_USER_MODEL",
            b"AppConfig",
        ),
        r"(?:^|/)models(?:\.py$|/)",
        ("django", "django_extensions", "model_utils", "mptt", "polymorphic", "treebeard", "wagtail"),
    ),
    Row(
        "django_objects",
        "DjangoObjects",
        ("python",),
        (b"from django", b"rest_framework"),
        "",
        ("django", "rest_framework"),
    ),
    Row(
        "django_fields",
        "DjangoFields",
        ("python",),
        (b"from django", b".objects.", b".filter(", b"_fields", b"rest_framework"),
    ),
    Row(
        "django_apps",
        "DjangoApps",
        ("python",),
        (b"_APPS", b"call_command(", b"AppConfig", b"migrations.Migration"),
        r"management/commands/",
    ),
    Row(
        "sqlalchemy",
        "SqlAlchemy",
        ("python",),
        (b"sqlalchemy", b"sqlmodel", b"db.Model", b"relationship(", b"Column(", b"filter_by("),
        packages=("sqlalchemy", "flask_sqlalchemy", "sqlmodel"),
    ),
    Row("alembic", "Alembic", ("python",), (b"down_revision",)),
    Row(
        "pydantic",
        "Pydantic",
        ("python",),
        (
            b"pydantic",
            b"sqlmodel",
            b".model_dump",
            b".model_copy(",
            b".model_validate(",
            b".model_construct(",
        ),
        packages=("pydantic", "pydantic_settings", "sqlmodel"),
    ),
    Row("fastapi_depends", "FastApiDepends", ("python",), (b"Depends", b"Security("), packages=("fastapi",)),
    Row(
        "flask_login",
        "FlaskLogin",
        ("python",),
        (b"flask_login", b"flask_security", b"user_loader"),
        packages=("flask_login", "flask_security"),
    ),
    Row("flask_globals", "FlaskGlobals", ("python",), (b"flask", b"quart "), packages=("flask", "quart")),
    Row(
        "dotted_names", "DottedNames", ("python",), _DOTTED_NAMES, r"(?:settings|celeryconfig)(?:\w*\.py$|/)"
    ),
    Row("signals", "Signals", ("python",), (b"signal", b"Signal", b"@receiver", b"sender=", b"blinker")),
    Row(
        "task_queues",
        "TaskQueues",
        ("python",),
        (b"celery", b"huey", b"dramatiq", b"rq import", b"tasks", b".delay", b".apply_async("),
    ),
    # Python's routes.
    Row(
        "fastapi",
        "FastApi",
        ("python",),
        (
            b"fastapi",
            b"starlette",
            b"Router(",
            b"router.",
            b"@app.",
            b"@api.",
            b".url_for(",
            b".url_path_for(",
        ),
    ),
    Row(
        "flask",
        "Flask",
        ("python",),
        (
            b"flask",
            b"quart ",
            b".route(",
            b"@app.",
            b"@api.",
            b"bp.",
            b"lueprint",
            b"_PREFIX =",
            b".add_url_rule(",
            b".add_resource(",
            b".add_namespace(",
            b"view_func",
        ),
    ),
    Row(
        "django_routes",
        "DjangoRoutes",
        ("python",),
        (
            b"urlpatterns",
            b"django.urls",
            b"django.conf.urls",
            b"URLCONF",
            b"api_view",
            b"require_GET",
            b"require_POST",
            b"require_safe",
            b"require_http_methods",
        ),
    ),
    Row("django_rest", "DjangoRest", ("python",), (b"rest_framework", b"ViewSet", b"outer.register(")),
    Row(
        "django_requests",
        "DjangoRequests",
        ("python",),
        (b"reverse", b"redirect(", b"resolve_url(", b"view_name", b"pattern_name"),
    ),
    Row(
        "python_clients",
        "PythonClients",
        ("python",),
        (b"client", b"Client", b"requests.", b"httpx.", b"request(", b'("/', b"('/", b'(f"/'),
        only_tests=True,  # elsewhere the server is mostly somebody else's
    ),
    # Django's and Jinja's templates.
    Row("django_templates", "DjangoTemplates", ("html", "xml"), (b"{%", b"{{")),
    Row(
        "template_views",
        "TemplateViews",
        ("python",),
        (
            b'.html"',
            b".html'",
            b".j2",
            b".jinja",
            b"get_context",
            b"render(request",
            b"render_t",
            b"View)",
            b".templating",
            b"jinja2",
        ),
    ),
    Row(
        "template_libraries",
        "TemplateLibraries",
        ("python",),
        (b"Library()", b"template_filter", b"template_global", b"jinja", b"Jinja", b"context_processor"),
        r"templatetags/|context_processor",
    ),
    Row("html_requests", "HtmlRequests", ("html",), (b'="/', b"='/", b"}}/")),
    Row("inline_scripts", "InlineScripts", ("html",), (b"fetch(", b"axios", b"$.", b"jQuery.", b"XMLHttp")),
    # Components.
    Row("component_forms", "ComponentForms", ("typescript",), (), r"\.(?:astro|svelte|vue)$"),
    # JavaScript's conventions.
    Row("bundlers", "Bundlers", ("typescript",), (), _BUNDLER),
    Row("nuxt", "Nuxt", ("typescript",), (), r"(?:^|/)nuxt\.config\.\w+$"),
    Row("auto_imports", "AutoImports", ("typescript",), (b"unplugin-",), r"\.vue$|nuxt\.config\.\w+$"),
    Row(
        "angular",
        "Angular",
        ("typescript", "html"),
        (b"@angular/core", b']="', b')="', b"*ng", b"@if (", b"@for ("),
        r"\.(?:component|page|ng)\.html$|src/(?:.*/)?(?:app|lib)/.*\.html$",
    ),
    # JavaScript's routes and clients. `fetch` is last, as it passes over what the others took for routes.
    Row(
        "express",
        "Express",
        ("typescript",),
        (*_URL_STARTS, *b"express Router router app) astify hono".split()),
    ),
    Row("nest_routes", "NestRoutes", ("typescript",), (b"@nestjs/",)),
    Row("next_routes", "NextRoutes", ("typescript",), (), _NEXT_FILES),
    Row("nuxt_routes", "NuxtRoutes", ("typescript",), (), _NUXT_FILES),
    Row("sveltekit_routes", "SvelteKitRoutes", ("typescript",), (b"?/",), r"/\+(?:page|server)\b"),
    Row("fetch", "Fetch", ("typescript",), (*_URL_STARTS, *_CLIENT_WORDS.split())),
    Row("url_tables", "UrlTables", ("typescript",), (*_URL_STARTS, b"://", b"api/", b"Route", b"PREFIX")),
    # Java and Kotlin.
    Row("lombok", "Lombok", ("java",), (b"lombok.",)),
    Row("spring_data", "SpringData", ("java",), (b"springframework.data.",)),
    Row("spring", "Spring", ("java", "kotlin"), (b"Mapping", b"Exchange", b"Controller")),
    Row("jaxrs", "JaxRs", ("java", "kotlin"), (b".ws.rs", b"Resource {", b"Api {", b"Scoped\n")),
    Row("openapi", "OpenApi", ("java", "kotlin"), (b"Api {", b"Api,", b"ApiDelegate", b"Resource {")),
    Row("servlets", "Servlets", ("java", "kotlin"), (b"@WebServlet", b"@ServerEndpoint")),
    Row(
        "jvm_test_clients",
        "JvmTestClients",
        ("java", "kotlin"),
        (b".restassured", b"springframework.test.web", b"TestRestTemplate"),
    ),
    # Go.
    Row(
        "net_http",
        "NetHttp",
        ("go",),
        (
            b'"net/http"',
            b".HandleFunc(",
            b"Router",
            b"Routes(",
            b"/chi",
            b"gin-gonic",
            b"labstack",
            b"gorilla/mux",
            b"gofiber",
            b"httprouter",
            b".GET(",
            b".POST(",
        ),
    ),
    Row(
        "chi",
        "Chi",
        ("go",),
        (
            b'/chi"',
            b"/chi/v",
            b"outer.Get(",
            b"outer.Post(",
            b"outer.Put(",
            b"outer.Delete(",
            b"outer.Mount(",
        ),
    ),
    Row("gin", "Gin", ("go",), (b"gin-gonic/gin", b".GET(", b".POST(", b"Group(")),
    Row("echo", "Echo", ("go",), (b"labstack/echo",)),
    Row("gorilla", "Gorilla", ("go",), (b"gorilla/mux", b").Methods(", b".Subrouter(", b").URL(")),
    Row("fiber", "Fiber", ("go",), (b"gofiber/fiber",)),
    Row(
        "httprouter", "HttpRouter", ("go",), (b"/httprouter", b".HandlerFunc(http.Method", b".Handler(http.M")
    ),
    Row("go_rpc", "GoRpc", ("go",), (b"WithHTTPPathPattern(", b"connect.NewUnaryHandler", b"StreamHandler(")),
    Row("go_requests", "GoRequests", ("go",), (b'"net/http', b'Get(ctx, "/', b'et("/', b'"GET", "/')),
    Row(
        "go_templates",
        "GoTemplates",
        ("html",),
        (b"{{.", b"{{ .", b"end}}", b"end }}", b"end -}}", b'template "', b"{{- ."),
    ),
    Row(
        "go_views",
        "GoViews",
        ("go",),
        (
            b'/template"',
            b'Render("',
            b"ender(w",
            b"ender(c",
            b"Render(http.",
            b".HTML(",
            b".Html(",
            b'Data("',
            b'Data["',
            b"tmpl",
            b"\ttpl",
            b"Page(w",
            b"Template(",
            b'.html"',
            b'.gohtml"',
        ),
    ),
    # Ruby.
    Row("erb_links", "ErbLinks", ("erb",), (b"=",)),
    Row(
        "rails_callbacks",
        "RailsCallbacks",
        ("ruby",),
        (*_RAILS, b"Active", b"before_", b"after_", b"around_", b"validate", b"delegate", b"rescue_from"),
        r"(?:^|/)app/.*\.rb$",
        packages=("activesupport",),
    ),
    # After the concerns, whose class methods hide the library's own.
    Row(
        "active_record",
        "ActiveRecord",
        ("ruby",),
        (b"ActiveRecord::Base", b"ApplicationRecord", b"belongs_to", b"has_", b"scope", b"enum", b"factory"),
        packages=("activerecord",),
    ),
    Row(
        "rails_jobs",
        "RailsJobs",
        ("ruby",),
        (b"Job", b"Mailer", b"Sidekiq::", b"CurrentAttributes", b".perform_"),
        packages=("actionmailer", "activejob", "sidekiq"),
    ),
    Row(
        "rails_requests",
        "RailsRequests",
        ("ruby",),
        (*_RAILS, b"_path", b"_url", b"redirect_to", b' "/', b" '/", b'("/', b"('/", b"Controller"),
        r"\.erb$|(?:^|/)helpers/",
    ),
    Row("rails_routes", "RailsRoutes", ("ruby",), (b"routes.", b"isolate_namespace"), r"config/routes/"),
    Row(
        "rails_views",
        "RailsViews",
        ("ruby",),
        (*_RAILS, b"Controller", b"Mailer", b"helper_method", b"partial"),
        r"(?:^|/)(?:components|controllers|helpers|views)/",
        packages=("actionview",),
    ),
    # PHP.
    Row(
        "laravel_routes",
        "LaravelRoutes",
        ("php",),
        (b"Route::", b"router->", b"withRouting(", b"loadRoutesFrom("),
        r"(?i)(^|/)routes/",
    ),
    Row(
        "laravel_requests",
        "LaravelRequests",
        ("php",),
        (b"Illuminate\\", b"route(", b"Route(", b"redirect("),
        r"\.blade\.php$|(^|/)tests/",
    ),
    Row(
        "laravel_views",
        "LaravelViews",
        ("php",),
        (b"view(", b"View::", b"->make(", b"nertia", b"markdown("),
        r"\.blade\.php$",
    ),
    Row(
        "eloquent",
        "Eloquent",
        ("php",),
        (b"Illuminate\\", b"function scope", b"Many(", b"belongsTo("),
        packages=("Illuminate",),
    ),
    Row("ziggy", "Ziggy", ("typescript",), (b"route('", b'route("', b"route(`", b"route(\n")),
    # Any language.
    Row(
        "url_constants",
        "UrlConstants",
        ("python", "go", "java", "kotlin"),
        (
            b'= "/',
            b"= '/",
            b"= `",
            b'= "http',
            b"= 'http",
            b'= f"{',
            b'+ "/',
            b"+ '/",
            b"PREFIX",
            b"_PATH",
            b'return f"',
        ),
    ),
)
