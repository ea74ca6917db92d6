package main

// The exit statuses that the manual promises.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)
