"""What the annotated examples cannot show."""

from tests.support.graphs import exported

MANIFEST = '[package]\nname = "shop"\nedition = "2021"\n'


def test_tests_are_found_inside_source_files_and_beside_them(box):
    repo = box.repo(
        {
            "shop/Cargo.toml": MANIFEST,
            "shop/src/lib.rs": "pub mod tax;\n",
            "shop/src/tax.rs": """
                pub fn rate() -> u8 { 1 }
                // #[test]
                pub fn total() -> u8 { rate() }
                #[cfg(test)]
                mod tests {
                    use super::*;
                    #[test]
                    #[should_panic]
                    fn direct() {
                        fn inner() { assert_eq!(rate(), 2); }
                        inner()
                    }
                    #[test]
                    fn other() {}
                }
                """,
            "shop/tests/whole.rs": "#[tokio::test]\nasync fn sums() { shop::tax::total(); }\n",
        }
    )
    answer = repo.json("tests", "rate")
    assert [(row["name"], row["distance"]) for row in answer["results"]] == [
        ("tests::direct", 1),
        ("sums", 2),
    ]
    assert answer["command"] == "(cd shop && cargo test --lib --test whole -- tax::tests::direct sums)"


def test_deep_nesting_and_a_bad_manifest_cost_nothing_else(box):
    deep = "fn deep() {\n" + "(\n" * 3000 + "1" + ")\n" * 3000 + ";\nlast() }\n"
    repo = box.repo({"Cargo.toml": "[package", "src/lib.rs": deep + "fn last() { deep() }\n"}, git=False)
    calls = {record["name"] for record in exported(repo.path) if record["type"] == "edge"}
    assert calls == {"deep", "last"}
