# A job in a thread starts in milliseconds; in a process of its own it takes two seconds.
force-use-threads: true
