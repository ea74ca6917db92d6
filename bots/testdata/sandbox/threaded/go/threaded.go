package main

import "runtime"

func threaded(score, best, total int, finalRound bool, target int) bool {
	answer := make(chan bool)
	go func() {
		runtime.LockOSThread() // so that each decision takes a new thread
		runtime.GC()
		answer <- holds(score, best, total, finalRound, target)
	}()
	return <-answer
}
