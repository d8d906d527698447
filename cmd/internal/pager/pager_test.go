package pager

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"flyquery/cmd/internal/resulttest"
	"flyquery/cmd/internal/style"
)

func wide(width, height int) *Pager {
	rows := make([]string, 100)
	for i := range rows {
		rows[i] = fmt.Sprintf("name %d|%s|%d.123456|%s|last\x1b%d", i, strings.Repeat("東京", 20), i*1000, strings.Repeat("long ", 20), i)
	}
	p := Rows("a title", resulttest.Of("name:text|city:text|amount:float|note:text|end:text", rows...))
	p.Resize(width, height)
	return p
}

func press(t *testing.T, p *Pager, keys string, wanted ...string) {
	t.Helper()
	for _, r := range keys {
		key := tea.KeyPressMsg{Code: r, Text: string(r)}
		if r == '\r' {
			key = tea.KeyPressMsg{Code: tea.KeyEnter}
		}
		if !p.Press(key) {
			t.Fatalf("%q closed the pager", r)
		}
	}
	view := ansi.Strip(p.View())
	if lines := strings.Split(view, "\n"); len(lines) != p.height || style.Widest(lines) > p.width {
		t.Errorf("after %q the view does not fit %d by %d:\n%s", keys, p.width, p.height, view)
	}
	for _, want := range wanted {
		if !strings.Contains(view, want) {
			t.Errorf("after %q there is no %q in\n%s", keys, want, view)
		}
	}
}

func TestItScrollsBothWaysUnderItsHeader(t *testing.T) {
	p := wide(50, 14)
	press(t, p, "", "› name 0", "1–10 of 100", "columns 1–3 of 5")
	press(t, p, "fj", "amount", "› name 11", "11–20 of 100")
	press(t, p, "Gj", "› name 99", "91–100 of 100")
	press(t, p, "llllll", `last\x1b99`, "columns 3–5 of 5")
	p.Resize(200, 50)
	press(t, p, "hh", "55–100 of 100", "› name 99")
	if p.Press(tea.KeyPressMsg{Code: 'q', Text: "q"}) {
		t.Error("q left the pager open")
	}
}

func TestItFindsTextAndOpensARowInFull(t *testing.T) {
	p := wide(50, 14)
	press(t, p, "/ME 4\r", "› name 4 ")
	press(t, p, "nn", "› name 41")
	press(t, p, "\r", "Row 42", "41000.123456", `last\x1b41`)
	press(t, p, "q/nowhere\r", `"nowhere" is not here`, "› name 41")
}

func TestAnEmptyResultTakesEveryKey(t *testing.T) {
	p := Rows("", resulttest.Of("a:text"))
	p.Resize(40, 10)
	press(t, p, "jkfbGglhnN\r/x\rj", "0–0 of 0")
}
