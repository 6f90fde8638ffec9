"""The site’s shell: settings, URLs, the server and the commands that look after a home."""
