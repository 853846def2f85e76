"""What is made for people to read: print, reports and the site."""
