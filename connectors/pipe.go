package connectors

import "os"

// IsPipe reports whether a location can be read only once: standard input, a
// named pipe or a device.
func IsPipe(location string) bool {
	info, err := os.Stat(location)
	return location == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
