package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// SystemPaths returns what any program needs to read: the system's programs and
// libraries, but none of its settings, and not /usr/src, where people keep work.
func SystemPaths() []string {
	paths := []string{
		"/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store",
		"/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/random",
		"/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
	}
	return slices.Concat(paths, Installation("/usr"), Installation("/usr/local"))
}

// Installation returns the folders that software occupies under a prefix. The
// prefix itself may be a home folder.
func Installation(prefix string) []string {
	var paths []string
	for _, part := range []string{"bin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg"} {
		paths = append(paths, filepath.Join(prefix, part))
	}
	return paths
}

// Carve returns existing paths that cover the wanted ones except for the
// secrets, which must be resolved. Landlock can only allow, so a folder that
// holds a secret is replaced by its other entries, and by itself with a closing
// slash, which lets it be listed. A wanted path inside a secret folder stays.
func Carve(wanted, secrets []string) []string {
	var granted []string
	var grant func(path string)
	grant = func(path string) {
		inside := strings.TrimSuffix(path, "/") + "/"
		if !slices.ContainsFunc(secrets, func(secret string) bool { return strings.HasPrefix(secret, inside) }) {
			granted = append(granted, path)
			return
		}
		granted = append(granted, inside)
		entries, _ := os.ReadDir(path) // what cannot be listed is not granted
		for _, entry := range entries {
			if child := inside + entry.Name(); entry.Type() != os.ModeSymlink && !slices.Contains(secrets, child) {
				grant(child)
			}
		}
	}
	for _, path := range wanted {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(secrets, resolved) {
			grant(resolved)
		}
	}
	slices.Sort(granted)
	return slices.Compact(granted)
}
