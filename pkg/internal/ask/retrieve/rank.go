package retrieve

import (
	"context"
	"math"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

func columnTerms(c catalog.Column) []string {
	stems := terms(c.Name, c.Description, strings.Join(c.Synonyms, " "), strings.Join(c.FormerNames, " "))
	if header := terms(c.Header); !slices.Equal(header, terms(c.Name)) {
		stems = append(stems, header...)
	}
	return stems
}

// wordScores adds up the evidence for each table: its name, its columns, and the values and definitions that the question mentions.
func (s *search) wordScores() []float64 {
	const valueWeight, knowledgeScore = 0.7, 10
	tables := s.Catalog.Tables
	names, columns, stored := make([][]string, len(tables)), make([][]string, len(tables)), make([][]string, len(tables))
	for i, t := range tables {
		names[i] = terms(t.Name, strings.Join(t.Synonyms, " "))
		columns[i] = append(terms(t.Description), names[i]...)
		for _, c := range t.Columns {
			columns[i] = append(columns[i], columnTerms(c)...)
		}
		for _, m := range s.matches {
			if m.Table == t.Name {
				stored[i] = append(stored[i], terms(m.Key)...)
			}
		}
	}
	scores, byColumn, byValue := bm25(names, s.words), bm25(columns, s.words), bm25(stored, s.words)
	for i, t := range tables {
		scores[i] += byColumn[i] + valueWeight*byValue[i]
		if s.knowledge.mentions(t.Name) {
			scores[i] += knowledgeScore
		}
	}
	return s.spread(scores)
}

// spread gives each table a share of its best neighbour's score: a question rarely names every table that it needs.
func (s *search) spread(scores []float64) []float64 {
	const share = 0.5
	own := map[string]float64{}
	for i, t := range s.Catalog.Tables {
		own[t.Name] = scores[i]
	}
	for i, t := range s.Catalog.Tables {
		best := 0.0
		for _, r := range s.joins[t.Name] {
			if r.FromTable != r.ToTable {
				best = max(best, own[across(r, t.Name)])
			}
		}
		scores[i] += share * best
	}
	return scores
}

func (s *search) rankByWords() []string { return s.order(s.wordScores()) }

// order names the tables, those to keep first and the rest by score.
func (s *search) order(scores []float64) []string {
	var kept, rest []string
	for _, i := range bestFirst(scores) {
		name := s.Catalog.Tables[i].Name
		if slices.ContainsFunc(s.Keep, func(keep string) bool { return strings.EqualFold(keep, name) }) {
			kept = append(kept, name)
		} else {
			rest = append(rest, name)
		}
	}
	return append(kept, rest...)
}

// rankWithEmbeddings falls back on words alone, with a warning, when the embedding model fails.
func (s *search) rankWithEmbeddings(ctx context.Context) error {
	scores := s.wordScores()
	if s.Embed != nil && len(s.Catalog.Tables) > 1 {
		nearness, err := s.nearness(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			s.warnings = append(s.warnings, catalog.Warning{Code: "embeddings_failed", Message: "tables were searched by their words alone: " + err.Error()})
		default:
			scores = fuse(scores, s.spread(nearness))
		}
	}
	s.ranked = s.order(scores)
	return nil
}

// fuse is reciprocal rank fusion. A ranking gives nothing to what it did not find at all.
func fuse(rankings ...[]float64) []float64 {
	const k = 60
	fused := make([]float64, len(rankings[0]))
	for _, scores := range rankings {
		for rank, i := range bestFirst(scores) {
			if scores[i] > 0 {
				fused[i] += 1 / float64(k+rank+1)
			}
		}
	}
	return fused
}

func (s *search) nearness(ctx context.Context) ([]float64, error) {
	texts := []string{s.Question}
	for _, t := range s.Catalog.Tables {
		texts = append(texts, gist(t))
	}
	vectors, err := s.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	nearness := make([]float64, len(s.Catalog.Tables))
	for i := range nearness {
		nearness[i] = cosine(vectors[0], vectors[i+1])
	}
	return nearness, nil
}

// gist is what is embedded of a table. It holds no value, and is short enough for the smallest models.
func gist(t catalog.Table) string {
	const longest = 600 // characters
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = strings.Join(text.NameWords(c.Name), " ")
	}
	whole := []rune(strings.TrimSpace(strings.Join(text.NameWords(t.Name), " ")+" "+t.Description) + ": " + strings.Join(names, ", "))
	return string(whole[:min(len(whole), longest)])
}

// cosine is 0 for vectors of different lengths, which a model replaced under the same name can leave in the cache.
func cosine(a, b []float32) float64 {
	if len(a) != len(b) {
		return 0
	}
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / max(math.Sqrt(aa*bb), math.SmallestNonzeroFloat64)
}
