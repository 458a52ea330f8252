"""The plots and widgets of the lessons, a module a subject."""
