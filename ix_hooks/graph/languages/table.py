"""The table of languages. Each one's package says what it resolves and what it does not.

A language is resolved to one of four depths, and each includes those after it:

- Types: re-export chains, generics, the element types of standard containers, and receivers that are typed by
  annotations, constructors, fields, return types and aliases, through chains of any of those.
- Classes: namespaces, `this` or `self`, inheritance and `super`, and receivers whose type is declared or
  constructed in sight.
- Modules: calls, by lexical scope, module and import.
- Files: definitions, and references to them and between files.

In a repository with several packages, an import finds the nearest one of its name. An import of a whole
namespace or module leads to the definitions that the file uses from it. Every branch of an `#if` is read.

To add a language:

- Add its grammar's wheel to `pyproject.toml`, and run `scripts/lock`. `syntax.parser_for` loads it.
- Add a folder beside this file, with an extractor and a resolver. Most languages can start from the kit in
  `common`, whose docstring is a small example; scripts and markup, from `crossfile`. An extractor of another
  kind subclasses `walker.Walker`. `link/linker.py` opens with a worked example of a resolver.
- Add a row here. It names those two parts, and any of the optional `checker`, `testing` and `structure`.
  `spec.py` explains each field.
- Add examples under `tests/graph/languages/examples/<name>/`.

A file may hold regions in other languages, which its extractor hands over with `facts.embed`. Each language
then reads all its regions as one source, on the lines of the real file, and its own resolver links them. They
share the file's one table of names. A region cannot hold further regions, and `verify` looks only at the
file's own language.
"""

from ix_hooks.graph.languages.spec import LanguageSpec

# Below a `spec` folder, unless that is part of a library.
_IN_SPEC = r"^(?:spec|(?!(?:.*/)?lib/).*/spec)/.*"
# In a source set such as `src/commonTest`.
_IN_TEST_SET = r"(?:^|/)src/(?:[^/]*(?:Test|-test)s?|test[A-Z]\w*|it|itest)/.*"
_JVM_YAML = ("application", "api", "*-api", "*openapi", "openapi*", "swagger")
_CPP = (".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp", ".tcc")
_OF_OBJECT = "close compareTo equals finalize hashCode iterator toString"

LANGUAGES = (
    # Resolved by types.
    LanguageSpec(
        "go",
        (".go",),
        "definitions:extract",
        "rules:GoResolver",
        has_implicit_interfaces=True,
        has_implicit_receiver=False,
        implicit_calls="""As Close Error Format Is Len Less MarshalJSON MarshalText MarshalYAML Pop Push Read
            RoundTrip Scan ServeHTTP String Swap UnmarshalJSON UnmarshalText UnmarshalYAML Unwrap Value
            Write init""",
        configuration=("go.mod", "go.work"),
        configuration_extractor="modules:extract_configuration",
        checker="checker:GoChecker",
        testing="testing:GoTesting",
        structure="structure:GoConventions",
        aliases={"golang": "go"},
    ),
    LanguageSpec(
        "java",
        (".java",),
        "reading.declarations:extract",
        "linking.rules:JavaResolver",
        runtime="jvm",
        configuration=(
            *("application.properties", "lombok.config"),
            *(f"{name}.{ending}" for name in _JVM_YAML for ending in ("yml", "yaml")),
        ),
        configuration_extractor="settings:extract_configuration",
        implicit_calls=_OF_OBJECT,
        marks_overrides=True,
        checker="checker:JavaChecker",
        testing="testing:JavaTesting",
        structure="structure:JavaConventions",
        test_paths=_IN_TEST_SET,
    ),
    LanguageSpec(
        "python",
        (".py", ".pyw"),
        "definitions:extract",
        "rules:PythonResolver",
        has_implicit_receiver=False,
        searched_as="#",
        configuration=("pyproject.toml", "setup.cfg"),
        configuration_extractor="modules:extract_configuration",
        inferrer="inference.rules:PythonInferrer",
        checker="checking.checker:PythonChecker",
        testing="testing:PythonTesting",
        structure="structure:PythonConventions",
        labels={"python": ("pyi",)},
        test_library="test",  # as `django.test` is
    ),
    LanguageSpec(
        "notebook",
        (".ipynb",),
        "reader:extract",
        "rules:NotebookResolver",
        runtime="python",
        has_implicit_receiver=False,
        searched_as="#",
        labels={"ipynb": ("ipynb",)},
        aliases={"jupyter": "ipynb", "notebook": "ipynb"},
    ),
    LanguageSpec(
        "rust",
        (".rs",),
        "reading.items:extract",
        "linking.rules:RustResolver",
        has_macros=True,
        has_implicit_receiver=False,
        configuration=("Cargo.toml",),
        configuration_extractor="reading.manifest:extract",
        checker="checker:RustChecker",
        testing="testing:RustTesting",
        structure="structure:RustConventions",
        has_inline_tests=True,
        folder_files=("mod.rs",),
    ),
    # With JavaScript and components. They are one language to the linker, because they import each other.
    LanguageSpec(
        "typescript",
        (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro"),
        "imports:extract",
        "rules:TypeScriptResolver",
        has_implicit_receiver=False,
        implicit_calls="next then toJSON toString valueOf",
        configuration=("package.json", "tsconfig*.json", "jsconfig*.json"),
        configuration_extractor="configuration:extract_configuration",
        inferrer="inference:JavaScriptInferrer",
        checker="checker:TypeScriptChecker",
        testing="testing:TypeScriptTesting",
        structure="structure:TypeScriptConventions",
        components=(".vue", ".svelte", ".astro"),
        labels={
            "javascript": ("js", "jsx", "mjs", "cjs"),
            "vue": ("vue",),
            "svelte": ("svelte",),
            "astro": ("astro",),
        },
    ),
    # Resolved by scopes, namespaces and the types that are in sight.
    LanguageSpec(
        "csharp",
        (".cs",),
        "declarations:extract",
        "rules:CSharpRules",
        checker="checker:CSharpChecker",
        has_open_names=True,
        marks_overrides=True,
        implicit_calls="""Add Deconstruct Dispose DisposeAsync Equals GetAwaiter GetEnumerator GetHashCode
            ToString""",
        has_namespaces=True,
        aliases={"c#": "csharp"},
        test_paths=r"(?:\.Test|Tests)/",  # a project such as `Shop.UnitTests`
        base_call=r"(?<![\w.])base\.{}\b",
        stack_frame=r"(?P<function>\w*)\([^()]*\) in \0:line (?P<line>\d{1,7})",
    ),
    LanguageSpec(
        "kotlin",
        (".kt", ".kts"),
        "declarations:extract",
        "rules:KotlinRules",
        checker="checker:KotlinChecker",
        has_open_names=True,
        runtime="jvm",
        implicit_calls=f"""{_OF_OBJECT} component1 component2 component3 contains dec div divAssign get
            getValue inc invoke minus minusAssign not plus plusAssign provideDelegate rangeTo rangeUntil rem
            remAssign set setValue times timesAssign unaryMinus unaryPlus""",
        marks_overrides=True,
        has_namespaces=True,
        testing="testing:KotlinTesting",
        test_paths=rf"{_IN_TEST_SET}\.kt$",
    ),
    LanguageSpec(
        "scala",
        (".scala", ".sc"),
        "declarations:extract",
        "rules:ScalaRules",
        runtime="jvm",
        implicit_calls=_OF_OBJECT,
        marks_overrides=True,
        has_namespaces=True,
        test_paths=rf"{_IN_TEST_SET}\.scala$",
    ),
    LanguageSpec("swift", (".swift",), "declarations:extract", "rules:SwiftRules"),
    # With headers.
    LanguageSpec(
        "c",
        (".c", ".h", *_CPP),
        "declarations:extract",
        "rules:CRules",
        checker="checker:CChecker",
        has_open_names=True,
        unverified=_CPP,
        is_judged_with_errors=True,
        has_macros=True,
        has_namespaces=True,
        has_scattered_methods=True,
        labels={"cpp": tuple(ending[1:] for ending in _CPP)},
        aliases={"c++": "cpp"},
        base_call=r"\w::{}\((?![^;]*[{{])",
        stack_frame=r"^\s*#\d+ +(?:0x\w+ in )?(?:[\w:]*::)?(?P<function>\w*)[^\0]*\0:(?P<line>\d{1,7})",
    ),
    # With dynamic types.
    LanguageSpec(
        "php",
        (".php",),
        "declarations:extract",
        "rules:PhpRules",
        checker="checker:PhpChecker",
        has_open_names=True,
        testing="testing:PhpTesting",
        has_implicit_receiver=False,
        implicit_calls="__call __callStatic __destruct __get __invoke __isset __set __toString __unset",
        searched_as="// #",
        has_namespaces=True,
        base_call=r"\bparent::{}\b",
        # The function in PHP's frame is the one that is called at the line, and not the one around it.
        stack_frame=r"^\s*#\d+ \0\((?P<line>\d{1,7})\)",
    ),
    LanguageSpec(
        "ruby",
        (".rb", ".rake", "Rakefile", ".jbuilder"),
        "declarations:extract",
        "rules:RubyRules",
        inferrer="inference:RubyInferrer",
        testing="testing:RubyTesting",
        implicit_calls="each extended hash included inherited inspect method_missing to_s to_str",
        searched_as="#",
        has_symbols=True,
        test_paths=rf"(?:_spec|spec_helper|{_IN_SPEC})\.rb$",
        stack_frame=r"\0:(?P<line>\d{1,7}):in [`'](?:[^']* in )?(?:[\w:]+[.#])?(?P<function>\w*[?!]?)",
    ),
    LanguageSpec(
        "erb",
        (".erb",),
        "reader:extract",
        "rules:ErbResolver",
        runtime="ruby",
        searched_as="template",
        is_markup=True,
    ),
    LanguageSpec(
        "lua",
        (".lua",),
        "reader:extract",
        "rules:LuaResolver",
        searched_as="--",
        folder_files=("init.lua",),
        test_paths=rf"(?:_spec|{_IN_SPEC})\.lua$",
        stack_frame=r"\0:(?P<line>\d{1,7}): in (?:\w+ '(?:[\w.]+[.:])?(?P<function>\w+)')?",
    ),
    # Resolved by scopes and modules.
    LanguageSpec(
        "elixir",
        (".ex", ".exs"),
        "definitions:extract",
        "rules:ElixirResolver",
        implicit_calls="""call change code_change handle_call handle_cast handle_continue handle_event
            handle_info handle_params init mount perform render start terminate update""",
        searched_as="#",
        has_symbols=True,
        stack_frame=r"\0:(?P<line>\d{1,7}): (?:anonymous fn/\d+ in )?[\w.]+\.(?P<function>\w+[?!]?)/\d",
    ),
    LanguageSpec(
        "haskell",
        (".hs",),
        "parsing:extract",
        "rules:HaskellResolver",
        searched_as="--",
        test_paths=r"Spec\.hs$",
    ),
    LanguageSpec("zig", (".zig",), "parsing:extract", "rules:ZigResolver", files_are_types=True),
    # Scripts and files that refer to each other.
    LanguageSpec(
        "bash",
        (".sh", ".bash"),
        "reader:BashReader.extract",
        "rules:BashResolver",
        runtime="",
        searched_as="configuration",
        labels={"shell": ("sh", "bash", "zsh")},
        aliases={"bash": "shell"},
    ),
    LanguageSpec(
        "css",
        (".css",),
        "reader:CssReader.extract",
        "rules:CssResolver",
        runtime="",
        searched_as="",
        is_markup=True,
        sigils=(".", "#", "@"),
    ),
    LanguageSpec(
        "hcl",
        (".tf", ".tfvars", ".hcl"),
        "reader:HclReader.extract",
        "rules:HclResolver",
        runtime="",
        searched_as="configuration",
        is_declarative=True,
        aliases={"terraform": "hcl"},
    ),
    LanguageSpec(
        "html",
        (".html", ".htm", ".j2", ".jinja", ".jinja2", ".tmpl", ".gohtml", ".gotmpl"),
        "reader:HtmlReader.extract",
        "rules:HtmlResolver",
        labels={"jinja": ("j2", "jinja", "jinja2"), "gotemplate": ("tmpl", "gohtml", "gotmpl")},
        sigils=("macro:",),
        runtime="",
        searched_as="template",
        is_markup=True,
    ),
    LanguageSpec(
        "make",
        (".mk", ".mak", "Makefile", "makefile", "GNUmakefile"),
        "reader:MakeReader.extract",
        "rules:MakeResolver",
        runtime="",
        searched_as="configuration",
        is_markup=True,
        sigils=("make:", "$("),
    ),
    LanguageSpec("sas", (".sas",), "reader:SasReader.extract", "rules:SasResolver", sigils=("%",)),
    LanguageSpec(
        "xml",
        (".xml", ".xsd", ".xsl", ".xslt"),
        "reader:XmlReader.extract",
        "rules:XmlResolver",
        runtime="",
        searched_as="configuration",
        is_markup=True,
        sigils=("ant:", "xsd:", "xsl:", "$"),
    ),
)
