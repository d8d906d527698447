package prompts

import (
	"strconv"
	"strings"
	"text/template"
)

// Prompt is the two messages of one call.
type Prompt struct{ System, User string }

// Render fills an agent's template with its input.
func (s Set) Render(agent string, input any) (Prompt, error) {
	instructions, err := s.renderInstructions(agent, input)
	if err != nil {
		return Prompt{}, err
	}
	frame, err := embedded(agent + ".tmpl").parse()
	if err != nil {
		return Prompt{}, err
	}
	if _, err := frame.New("question.tmpl").Parse(embedded("question.tmpl").text); err != nil {
		return Prompt{}, err
	}
	// The instructions are rendered first and inserted as text, so that they cannot redefine the fixed template.
	if _, err := frame.New("instructions").Parse("{{" + strconv.Quote(instructions) + "}}"); err != nil {
		return Prompt{}, err
	}
	system, err := execute(frame, "system", input)
	if err != nil {
		return Prompt{}, err
	}
	user, err := execute(frame, "user", input)
	return Prompt{system, user}, err
}

func (s Set) renderInstructions(agent string, input any) (string, error) {
	src := s.instructions(agent)
	parsed, err := src.parse()
	if err != nil {
		return "", err
	}
	text, err := execute(parsed, src.file, input)
	if err != nil && s.Overridden(agent) {
		return "", brokenOverride(err)
	}
	return text, err
}

func (s source) parse() (*template.Template, error) {
	funcs := template.FuncMap{"data": strconv.Quote, "join": strings.Join}
	return template.New(s.file).Funcs(funcs).Parse(s.text)
}

func execute(t *template.Template, name string, input any) (string, error) {
	var text strings.Builder
	err := t.ExecuteTemplate(&text, name, input)
	return strings.TrimSpace(text.String()), err
}
