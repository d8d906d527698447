package repl

import (
	"fmt"
	"io"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"flyquery/cmd/internal/pager"
	"flyquery/cmd/internal/resulttest"
)

// BenchmarkPagerFrame turns a page at 200×50, from the key to the bytes for the
// terminal. Two pages of rows are the baseline: a frame should cost no more with more.
func BenchmarkPagerFrame(b *testing.B) {
	const width, height = 200, 50
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n, "rows"), func(b *testing.B) {
			rows := make([]string, n)
			for i := range rows {
				rows[i] = strings.Repeat(fmt.Sprintf("|customer %d|東京 🎉 %d|%d.25|NULL", i*37, i, i*9973), 5)[1:]
			}
			m := newModel(b.Context(), Options{Colours: colorprofile.ANSI256})
			m.width, m.height = width, height
			m.page(pager.Rows("", resulttest.Of(strings.Repeat("|name:text|city:text|amount:float|note:text", 5)[1:], rows...)))
			screen, terminal := uv.NewScreenBuffer(width, height), uv.NewTerminalRenderer(io.Discard, nil)
			for i := 0; b.Loop(); i++ {
				m.Update(tea.KeyPressMsg{Code: []rune{tea.KeyEnd, tea.KeyHome}[i%2]})
				screen.Clear()
				uv.NewStyledString(m.View().Content).Draw(screen, screen.Bounds())
				terminal.Render(screen.RenderBuffer)
				if err := terminal.Flush(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
