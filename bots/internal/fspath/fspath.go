// Package fspath answers the questions about paths on which importing, building and confining a bot must agree.
package fspath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Resolve makes a path absolute and follows its links, as far as it exists.
func Resolve(path string) string {
	path, _ = filepath.Abs(path) // fails only without a working directory, and then nothing is found
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether a path is a folder or lies inside it. Both must be resolved.
func Within(path, folder string) bool {
	const separator = string(filepath.Separator)
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, separator)+separator)
}

// IsClutter reports whether a name is that of a hidden file or folder, or one that a system left: no part of any bot.
func IsClutter(name string) bool {
	return strings.HasPrefix(name, ".") ||
		slices.Contains([]string{"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

// VirtualEnvironmentMark is the file at the top of a Python virtual environment.
const VirtualEnvironmentMark = "pyvenv.cfg"

// IsVirtualEnvironment reports whether a folder is a Python virtual environment.
func IsVirtualEnvironment(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, VirtualEnvironmentMark))
	return err == nil
}
