package cmdline

import "runtime/debug"

// Version returns the module's version, or else the revision that it was built from, or else "devel".
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return versionOf(info)
}

func versionOf(info *debug.BuildInfo) string {
	if version := info.Main.Version; version != "" && version != "(devel)" {
		return version
	}
	var revision, dirty string
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			revision = "-" + setting.Value[:min(12, len(setting.Value))]
		} else if setting.Key == "vcs.modified" && setting.Value == "true" {
			dirty = "+dirty"
		}
	}
	return "devel" + revision + dirty
}
