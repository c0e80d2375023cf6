"""The guided course: chapters written in Markdown, a glossary, and the reader that shows them."""
