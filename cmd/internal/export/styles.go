package export

import (
	"strings"

	"github.com/xuri/excelize/v2"
)

const inkColour, mutedColour, accentColour = "1B2430", "5C6673", "2F6DB3"

// look is how a cell is shown. The zero look is the spreadsheet's own.
type look struct {
	role   role
	format string
	right  bool
}

type role int

const (
	headerCell role = iota + 1
	totalCell
	titleCell
	headingCell
	paragraphCell
	remarkCell
	linkCell
	figureCell
)

// styles gives each look one style of a workbook.
type styles struct {
	file *excelize.File
	ids  map[look]int
}

func (s *styles) of(as look) (id int, err error) {
	if id, known := s.ids[as]; known || as == (look{}) {
		return id, nil
	}
	font := &excelize.Font{Family: "Calibri", Size: 11}
	made := &excelize.Style{Font: font, Alignment: &excelize.Alignment{}}
	switch as.role {
	case headerCell:
		font.Bold, made.Fill, made.Border = true, solid("EEF2F7"), []excelize.Border{{Type: "bottom", Style: 1, Color: mutedColour}}
		made.Alignment.WrapText = true
	case totalCell:
		font.Bold, made.Border = true, []excelize.Border{{Type: "top", Style: 1, Color: mutedColour}}
	case titleCell:
		font.Bold, font.Size, font.Color = true, 16, inkColour
	case headingCell:
		font.Bold, font.Size, font.Color = true, 13, inkColour
	case paragraphCell:
		made.Alignment.WrapText, made.Alignment.Vertical = true, "top"
	case remarkCell:
		font.Italic, font.Color = true, mutedColour
	case linkCell:
		font.Color, font.Underline = accentColour, "single"
	case figureCell:
		font.Bold = true
	}
	if as.format != "" {
		made.CustomNumFmt = &as.format
	}
	if as.right {
		made.Alignment.Horizontal = "right"
	} else if strings.Contains(as.format, "yyyy") {
		made.Alignment.Horizontal = "left" // a date is a label
	}
	if s.ids == nil {
		s.ids = map[look]int{}
	}
	s.ids[as], err = s.file.NewStyle(made)
	return s.ids[as], err
}
