package read

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/spreadsheet"
)

// zipped reads a workbook that is a zip archive, or else the data files in one.
func (r *Reader) zipped(ctx context.Context, f *File, choices Choices) ([]*Part, error) {
	archive, err := zip.OpenReader(f.content)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member is written under its own name
		return nil, fmt.Errorf("it is not a whole workbook or zip archive: %w", err)
	}
	defer archive.Close()
	read := spreadsheet.ReadXLSX
	switch {
	case spreadsheet.IsODS(&archive.Reader):
		read = spreadsheet.ReadODS
	case spreadsheet.IsXLSX(&archive.Reader):
	case f.Member != "":
		return nil, errors.New("it is an archive within an archive; unpack the outer one")
	default:
		return r.members(ctx, f, archive.File, choices)
	}
	if err := spendOn(f, archive.File); err != nil {
		return nil, err
	}
	sheets, err := read(ctx, &archive.Reader, f.cells.spend)
	return r.workbook(ctx, f, sheets, err, choices)
}

// spendOn refuses members that are too large before any is unpacked. The zip package holds each to its stated size.
func spendOn(f *File, members []*zip.File) error {
	for _, m := range members {
		if m.Flags&1 != 0 {
			return spreadsheet.ErrPassword
		}
		if err := f.unpacked.spend(int64(min(m.UncompressedSize64, 1<<60))); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) members(ctx context.Context, f *File, all []*zip.File, choices Choices) ([]*Part, error) {
	data, others := dataMembers(all)
	several := len(data) > 1
	if wanted := choices("", "").Sheet; several && wanted != "" {
		if i := slices.IndexFunc(data, func(m *zip.File) bool { return slices.Contains([]string{Name(m.Name), Stem(m.Name)}, Name(wanted)) }); i >= 0 {
			data, others, choices = data[i:i+1], nil, choices.withoutSheet()
		}
	}
	if len(data) == 0 {
		return nil, fmt.Errorf("it is a zip archive with no file whose name ends in one of %s", strings.Join(Extensions, " "))
	}
	if err := spendOn(f, data); err != nil {
		return nil, err
	}
	var parts []*Part
	var findings []finding.Finding
	for _, m := range data {
		found, err := r.member(ctx, f, m, several, choices)
		switch {
		case errors.Is(err, ErrEmpty) && several:
			findings = append(findings, finding.Doubt("empty_file", "%s is empty, so it was left out", finding.Quote(m.Name)))
		case err != nil:
			return nil, fmt.Errorf("%s: %w", finding.Quote(m.Name), err)
		case several && IsProse(m.Name, found[0]):
			others = append(others, m.Name)
		default:
			parts = append(parts, found...)
		}
	}
	if len(parts) == 0 {
		return nil, ErrEmpty
	}
	if len(others) > 0 {
		findings = append(findings, finding.Note("files_left_out", "left out %s of the archive; unpack a file to load it", finding.List(others)))
	}
	return noting(parts, findings), nil
}

// dataMembers tells the files that a folder would load from the others, in the order of their names.
func dataMembers(all []*zip.File) (data []*zip.File, others []string) {
	for _, m := range all {
		m.Name = strings.ToValidUTF8(strings.ReplaceAll(m.Name, `\`, "/"), "_")
		switch {
		case m.FileInfo().IsDir() || slices.ContainsFunc(strings.Split(path.Clean("/"+m.Name), "/"), IsHidden):
		case IsData(m.Name) || slices.Contains(databaseExtensions, Extension(m.Name)):
			data = append(data, m)
		default:
			others = append(others, m.Name)
		}
	}
	slices.SortStableFunc(data, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	return data, others
}

// member reads one file of an archive. Its tables are named after it if the archive has several.
func (r *Reader) member(ctx context.Context, archive *File, m *zip.File, several bool, choices Choices) ([]*Part, error) {
	content, err := m.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	f := *archive
	f.Member = strings.TrimPrefix(path.Clean("/"+m.Name), "/")
	f.Name += "/" + f.Member
	if err := r.replace(ctx, &f, content); err != nil {
		return nil, err
	}
	if err := r.gunzip(ctx, &f); err != nil {
		return nil, err
	}
	own := ""
	if several {
		own = Stem(f.Member)
	}
	parts, err := r.parts(ctx, &f, func(table, section string) catalog.LoadOptions { return choices(cmp.Or(table, own), section) })
	if err != nil {
		return nil, err
	}
	for _, p := range parts {
		p.File, p.Table = &f, cmp.Or(p.Table, own)
	}
	return parts, nil
}
