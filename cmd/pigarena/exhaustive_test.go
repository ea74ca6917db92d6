//go:build exhaustive

package main

func init() { exhaustive = true }
