package llm

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// price is in US dollars for a million tokens. Cached input is what the provider had seen before.
type price struct{ input, output, cached float64 }

type priceList map[string]price

// listPrices are those of December 2026, for models that are still served. Check them against models.dev.
var listPrices = priceList{
	"anthropic:claude-haiku-4-5":  {1, 5, 0.1},
	"anthropic:claude-haiku-5-5":  {0.1, 0.5, 0.01},
	"anthropic:claude-sonnet-4-6": {3, 15, 0.3},
	"anthropic:claude-sonnet-5":   {2, 10, 0.2},
	"anthropic:claude-sonnet-5-5": {2, 10, 0.1},
	"anthropic:claude-opus-4-5":   {5, 25, 0.5},
	"anthropic:claude-opus-4-6":   {5, 25, 0.5},
	"anthropic:claude-opus-4-7":   {5, 25, 0.5},
	"anthropic:claude-opus-4-8":   {5, 25, 0.5},
	"anthropic:claude-opus-5":     {5, 25, 0.5},
	"anthropic:claude-opus-5-5":   {4, 20, 0.2},
	"anthropic:claude-fable-5":    {10, 50, 1},
	"anthropic:claude-fable-5-1":  {10, 50, 0.25},
	"anthropic:claude-fable-5-2":  {8, 40, 0.2},

	"openai:gpt-4o":        {2.5, 10, 1.25},
	"openai:gpt-4o-mini":   {0.15, 0.6, 0.075},
	"openai:gpt-4.1":       {2, 8, 0.5},
	"openai:gpt-5.1":       {1.25, 10, 0.125},
	"openai:gpt-5.2":       {1.75, 14, 0.175},
	"openai:gpt-5.4":       {2.5, 15, 0.25},
	"openai:gpt-5.4-mini":  {0.75, 4.5, 0.075},
	"openai:gpt-5.5":       {5, 30, 0.5},
	"openai:gpt-5.6-sol":   {5, 30, 0.5},
	"openai:gpt-5.6-terra": {2, 12, 0.2},
	"openai:gpt-5.6-luna":  {0.2, 1.2, 0.02},
	"openai:gpt-6-astra":   {10, 50, 1},
	"openai:gpt-6-sol":     {2, 10, 0.2},
	"openai:gpt-6-luna":    {0.1, 0.5, 0.01},
	"openai:gpt-6.1-sol":   {2, 10, 0.1},
	"openai:gpt-6.1-terra": {1, 5, 0.05},
	"openai:gpt-6.2-astra": {8, 40, 0.4},
	"openai:gpt-6.2-sol":   {2, 10, 0.1},

	"gemini:gemini-3.1-pro-preview": {2, 12, 0.2},
	"gemini:gemini-3.5-flash":       {1.5, 9, 0.15},
	"gemini:gemini-3.5-flash-lite":  {0.3, 2.5, 0.03},
	"gemini:gemini-3.8-flash":       {1.5, 7.5, 0.15}, // from January 2027; half that until then
}

// releaseDate ends the name of a model's dated snapshot, which costs what the model does.
var releaseDate = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)

func parsePrices(setting string) (priceList, error) {
	prices := priceList{}
	for entry := range strings.SplitSeq(setting, ",") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		name, amounts, _ := strings.Cut(entry, "=")
		in, rest, _ := strings.Cut(amounts, "/")
		out, again, discounted := strings.Cut(rest, "/")
		if !discounted {
			again = in
		}
		input, inputOK := parseAmount(in)
		output, outputOK := parseAmount(out)
		cached, cachedOK := parseAmount(again)
		if name = strings.TrimSpace(name); name == "" || !inputOK || !outputOK || !cachedOK {
			return nil, fail(ErrRefused, "FLYQUERY_PRICES: %q is not NAME=IN/OUT or NAME=IN/OUT/CACHED, in dollars for a million tokens, such as my-model=0.25/2", entry)
		}
		prices[name] = price{input, output, cached}
	}
	return prices, nil
}

func parseAmount(text string) (float64, bool) {
	amount, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return amount, err == nil && amount >= 0 && !math.IsInf(amount, 0)
}
