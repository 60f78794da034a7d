"""What happens when nobody is there: the daemon, its ticks, and the news."""
