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


def test_the_command_turns_on_the_features_that_its_tests_need(box):
    features = "".join(f"{name} = []\n" for name in ("net", "slow", "tax", "tiny", "unused", "whole"))
    repo = box.repo(
        {
            "Cargo.toml": f'{MANIFEST}[[test]]\nname = "whole"\nrequired-features = ["whole"]\n'
            f"[features]\n{features}",
            "src/lib.rs": '#[cfg(feature = "tax")]\npub mod tax;\n#[cfg(feature = "unused")]\nmod other;\n',
            "src/tax.rs": """
                pub fn rate() {}
                #[cfg(all(test, not(feature = "tiny")))]
                mod tests {
                    #[test]
                    #[cfg(any(feature = "unknown", feature = "slow", feature = "unused"))]
                    fn direct() { super::rate() }
                }
                """,
            "tests/whole.rs": '#![cfg(feature = "net")]\n#[test]\nfn sums() { shop::tax::rate() }\n',
        }
    )
    assert " --features net,slow,tax,whole -- " in repo.json("tests", "rate")["command"]


def test_using_a_type_stands_in_for_the_methods_of_an_outside_trait(box):
    repo = box.repo(
        {
            "Cargo.toml": MANIFEST,
            "src/lib.rs": """
                mod show;
                pub struct Cents(u8);
                impl Cents {
                    fn idle(&self) {}
                }
                #[test]
                fn prints() { Cents(1).to_string(); }
                """,
            "src/show.rs": "impl std::fmt::Display for crate::Cents {\n    fn fmt(&self) {}\n}\n",
        }
    )
    rows = repo.json("tests", "Cents.fmt")["results"]
    assert [(row["name"], row["certain"]) for row in rows] == [("prints", False)]
    assert repo.json("tests", "Cents.idle")["results"] == []


def test_a_target_may_be_written_as_a_rust_path(box):
    code = "pub struct Rate;\nimpl Rate { fn new() {} }\nfn run() { Rate::new() }\n"
    repo = box.repo({"Cargo.toml": MANIFEST, "src/lib.rs": "mod tax;\nfn new() {}\n", "src/tax.rs": code})
    for target in ("Rate::new", "crate::tax::Rate::new"):
        assert [row["name"] for row in repo.json("callers", target)["results"]] == ["run"]


def test_deep_nesting_and_a_bad_manifest_cost_nothing_else(box):
    deep = "fn deep() {\n" + "(\n" * 3000 + "1" + ")\n" * 3000 + ";\nlast() }\n"
    repo = box.repo({"Cargo.toml": "[package", "src/lib.rs": deep + "fn last() { deep() }\n"}, git=False)
    calls = {record["name"] for record in exported(repo.path) if record["type"] == "edge"}
    assert calls == {"deep", "last"}
