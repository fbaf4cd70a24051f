"""A project in four languages whose files differ in subject, for the tests of starting files."""

FILES = {
    "src/lending/__init__.py": "from lending.loans import Loan\n",
    "src/lending/records.py": """
        class Record:
            def archive(self):
                return self

            def validate(self):
                raise ValueError(f"{self} cannot be kept without an owner")
        """,
    "src/lending/loans.py": '''
        from lending.records import Record


        class Loan(Record):
            def renew(self, days):
                """Extend the due date, unless another reader has reserved the book."""
                self.due += days

            def fine(self, today):
                """The penalty for each overdue day."""
                return max(0, today - self.due)
        ''',
    "src/lending/shelves.py": """
        def archive(shelf):
            return shelf.cannot_be_kept or shelf.without_an_owner


        def validate(shelf):
            return shelf
        """,
    "web/search.ts": """
        export function clearBox() {}

        /** Highlights the matching words in each result's title. */
        export function markHits(title: string) {
          return title;
        }
        """,
    "mailer/retry.go": """
        package mailer

        // Backoff doubles the delay between delivery attempts.
        func Backoff(delay int) int {
            return delay * 2
        }

        func Reset() {}
        """,
    "src/main/java/com/example/Barcode.java": """
        package com.example;

        public class Barcode {
            /** Computes the checksum digit of a scanned label. */
            int lastDigit(String label) {
                return 0;
            }

            void print() {}
        }
        """,
    "src/main/java/com/other/Barcode.java": "package com.other;\n\nclass Barcode {\n    void print() {}\n}\n",
    "examples/renewing.py": '''
        def renew(loan, days):
            """Extend the due date, unless another reader has reserved the book."""
        ''',
    "vendor/renew.py": "# Renewing extends the due date.\n",
    "tests/test_loans.py": '''
        def test_renewing():
            """Renewing extends the due date although another reader reserved the book."""
        ''',
}
TASK = "Renewing extends the due date although another reader reserved the book."
