package lsp

import (
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"quartz/internal/analysis"
	"quartz/internal/source"
)

// nameOf returns the workspace's name for a document.
func (s *server) nameOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return "/unsaved/" + url.PathEscape(uri)
	}
	name := path.Clean("/" + parsed.Path)
	if volume := filepath.VolumeName(name[1:]); volume != "" {
		name = strings.ToUpper(volume) + name[1+len(volume):]
	}
	if copied, ok := strings.CutPrefix(name, filepath.ToSlash(s.LibraryCopies)+"/"); ok && s.LibraryCopies != "" {
		_, name, _ = strings.Cut(copied, "/")
	}
	return name
}

// uriOf is the reverse of nameOf. An open document keeps the spelling that the client chose.
func (s *server) uriOf(name string) string {
	if open := s.documents[name]; open != nil {
		return open.uri
	}
	return (&url.URL{Scheme: "file", Path: path.Join("/", name)}).String()
}

func (s *server) location(at analysis.Location) (location, error) {
	name, err := at.File.Name, error(nil)
	if analysis.IsLibrary(name) {
		name, err = SaveCopy(s.LibraryCopies, at.File)
	}
	return location{s.uriOf(name), s.textRange(at.File, at.Span)}, err
}

// SaveCopy makes a library file, which lives in the binary, a read-only file that any editor can
// open. Its folder is named after its text, so that versions of Quartz do not disturb each other.
func SaveCopy(folder string, file *source.File) (string, error) {
	if folder == "" {
		return "", fmt.Errorf("there is no cache folder to save %s in; set HOME", file.Name)
	}
	name := filepath.Join(folder, fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(file.Text))), file.Name)
	if saved, err := os.ReadFile(name); err == nil && string(saved) == file.Text {
		return filepath.ToSlash(name), nil
	}
	_ = os.Remove(name) // if it is there and stays, writing fails
	err := os.MkdirAll(filepath.Dir(name), 0o777)
	if err == nil {
		err = os.WriteFile(name, []byte(file.Text), 0o444)
	}
	return filepath.ToSlash(name), err
}

// line returns a 0-based line without its end. An editor hides the byte-order mark of a file that it
// reads, so one counts only where the client has sent it.
func (s *server) line(file *source.File, line int) source.Span {
	span := file.LineSpan(line + 1)
	if line == 0 && s.documents[file.Name] != nil {
		span.Start = 0
	}
	return span
}

// offset takes a position past the end of a line, or of the file, for that end.
func (s *server) offset(file *source.File, at position) int32 {
	if at.Line >= len(file.LineStarts()) {
		return int32(len(file.Text))
	}
	line, column := s.line(file, max(0, at.Line)), 0
	for i, r := range file.Text[line.Start:line.End] {
		if column += utf16.RuneLen(r); column > at.Character {
			return line.Start + int32(i)
		}
	}
	return line.End
}

func (s *server) span(file *source.File, r textRange) source.Span {
	start := s.offset(file, r.Start)
	return source.Span{Start: start, End: max(start, s.offset(file, r.End))}
}

// A cursor is the last offset that was converted. Going on from it keeps a long line linear.
type cursor struct {
	file   *source.File
	offset int32
	position
}

func (s *server) position(file *source.File, offset int32) position {
	number := file.Line(offset) - 1
	line := s.line(file, number)
	offset = max(line.Start, min(offset, line.End))
	if s.last.file != file || s.last.Line != number || s.last.offset > offset {
		s.last = cursor{file, line.Start, position{Line: number}}
	}
	for _, r := range file.Text[s.last.offset:offset] {
		s.last.Character += utf16.RuneLen(r)
	}
	s.last.offset = offset
	return s.last.position
}

func (s *server) textRange(file *source.File, span source.Span) textRange {
	return textRange{s.position(file, span.Start), s.position(file, span.End)}
}
