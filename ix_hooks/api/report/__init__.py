"""What the page of `ix-hooks report` shows. Its form is the page's own, and no part of the public interface."""
