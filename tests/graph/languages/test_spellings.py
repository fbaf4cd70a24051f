FILES = {
    "site.css": ".btn { color: red }\n.run { color: blue }",
    "index.html": '<link rel="stylesheet" href="site.css"><a class="btn"></a>',
    "Makefile": "CC = gcc\nall: check\ncheck:\n\t$(CC)\n",
    "main.tf": 'variable "region" {}\noutput "where" { value = var.region }',
    "shape.hpp": "namespace geo {\nstruct Shape { Shape(int); };\nint scale();\n}",
    "shape.cpp": '#include "shape.hpp"\ngeo::Shape::Shape(int) {}\nint geo::scale() { return 1; }',
    "ui.cpp": "namespace ui {\nint scale() { return 2; }\n}",
    "main.cpp": '#include "shape.hpp"\nint main() {\n  geo::Shape shape(geo::scale());\n}',
    "user.php": "<?php\nnamespace App\\Model;\nclass User { function save() {} }\n(new User)->save();",
    "job.rb": "class Job\n  def run; end\nend\nJob.new.run",
    "db.sh": "db::open() { :; }\ndb::open",
    "Parser.zig": "pub fn init() void {}",
    "main.zig": 'const Parser = @import("Parser.zig");\nfn go() void { Parser.init(); }',
}
CALLERS = {
    "btn": "index.html:1",
    "check": "Makefile:2",
    "make:check": "Makefile:2",
    "CC": "Makefile:4",
    "region": "main.tf:2",
    "Shape::Shape": "main.cpp:3",
    "geo::scale": "main.cpp:3",
    "\\App\\Model\\User::save": "user.php:4",
    "Job#run": "job.rb:4",
    "run": "job.rb:4",
    "db::open": "db.sh:2",
    "Parser": "main.zig:2",
}


def test_a_target_may_be_written_as_its_language_writes_it(box):
    repo = box.repo(FILES)
    found = {name: set(repo.callers(name)) for name in CALLERS}
    assert found == {name: {site} for name, site in CALLERS.items()}
