"""What the pages share: settings and links, scenes, the player, translations."""
