package engine

// The standard library encrypts unrelated blocks only one call at a time, which took a third of a fast game.
// The processor can work on eight at once.

import "golang.org/x/sys/cpu"

var encryptsRuns = cpu.X86.HasAES

//go:noescape
func expandKey(key *Key, rounds *roundKeys)

// encryptRun puts a deal's number into counters that have 0 there, and encrypts them.
//
//go:noescape
func encryptRun(rounds *roundKeys, deal uint64, counters, into *run)
