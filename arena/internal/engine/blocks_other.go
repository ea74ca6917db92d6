//go:build !amd64

package engine

const encryptsRuns = false

func expandKey(*Key, *roundKeys) {}

func encryptRun(*roundKeys, uint64, *run, *run) {}
