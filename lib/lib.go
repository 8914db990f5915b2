// Package lib embeds the parts of Quartz that are written in Quartz.
package lib

import "embed"

// Files holds the folders runtime, prelude and std.
//
//go:embed runtime prelude std
var Files embed.FS
