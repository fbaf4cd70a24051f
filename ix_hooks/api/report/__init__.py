"""What the page of `ix-hooks report` shows. Its form is no part of the public interface."""
