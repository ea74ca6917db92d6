//go:build exhaustive

package store_test

func init() {
	hostileValues = append(hostileValues, "'[0,99]'", "-1", "0", "9223372036854775807", "9e999",
		"'[1e300,-1e300]'", "'[-1,0,0,-1]'")
}
