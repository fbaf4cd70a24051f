def test_names_with_a_dot_are_found_and_an_edge_to_a_skipped_file_is_passed_over(box):
    page = '<link rel="stylesheet" href="site.css"><script src="lib.min.js"></script><a class="btn"></a>'
    files = {"site.css": ".btn { color: red }", "main.tf": 'variable "region" {}', "index.html": page}
    repo = box.repo(files | {"lib.min.js": "x"})
    assert repo.json("locate", "var.region")["resolvedTarget"]["path"] == "main.tf"
    assert repo.callers(".btn") == ["index.html:1"]
    rows = repo.json("trace", "index.html", "--downstream")["downstream"]["tree"]
    assert {row["path"] for row in rows} == {"site.css"}
