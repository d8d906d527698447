package llm

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
)

// counted is an endpoint's report of what a request used.
type counted struct {
	Input  int      `json:"prompt_tokens"`
	Output int      `json:"completion_tokens"`
	Total  int      `json:"total_tokens"`
	Cost   *float64 `json:"cost"` // OpenRouter's, in US dollars
}

// price is in US dollars for a million tokens.
type price struct{ input, output float64 }

type priceList map[string]price

// listPrices are the providers' own, before any discount for cached input.
var listPrices = priceList{
	"anthropic:claude-haiku-4-5":  {1, 5},
	"anthropic:claude-sonnet-4-5": {3, 15},
	"anthropic:claude-sonnet-4-6": {3, 15},
	"anthropic:claude-opus-4-5":   {5, 25},
	"anthropic:claude-opus-4-6":   {5, 25},
	"anthropic:claude-opus-5":     {5, 25},
	"anthropic:claude-opus-5-5":   {4, 20},
	"openai:gpt-4o":               {2.5, 10},
	"openai:gpt-4o-mini":          {0.15, 0.6},
	"openai:gpt-4.1":              {2, 8},
	"openai:gpt-5":                {1.25, 10},
	"openai:gpt-5-mini":           {0.25, 2},
	"openai:gpt-5.2":              {1.75, 14},
	"openai:gpt-5.4":              {2.5, 15},
	"openai:gpt-5.4-mini":         {0.75, 4.5},
}

func parsePrices(setting string) (priceList, error) {
	prices := priceList{}
	for entry := range strings.SplitSeq(setting, ",") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		name, amounts, _ := strings.Cut(entry, "=")
		in, out, _ := strings.Cut(amounts, "/")
		input, inputOK := parseAmount(in)
		output, outputOK := parseAmount(out)
		if name = strings.TrimSpace(name); name == "" || !inputOK || !outputOK {
			return nil, fail(ErrRefused, "FLYQUERY_PRICES: %q is not NAME=IN/OUT, in dollars for a million tokens, such as my-model=0.25/2", entry)
		}
		prices[name] = price{input, output}
	}
	return prices, nil
}

func parseAmount(text string) (float64, bool) {
	amount, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return amount, err == nil && amount >= 0 && !math.IsInf(amount, 0)
}

var releaseDate = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)

// cost takes the user's price, then the endpoint's own bill, then the list price. It is nil with none.
func (c *Client) cost(m Model, used counted) *float64 {
	p, ok := c.prices[m.String()]
	if !ok {
		p, ok = c.prices[m.Name]
	}
	if !ok && used.Cost != nil && *used.Cost >= 0 {
		return used.Cost
	}
	if !ok {
		p, ok = listPrices[releaseDate.ReplaceAllString(m.String(), "")]
	}
	if !ok {
		return nil
	}
	return new((float64(used.Input)*p.input + float64(used.Output)*p.output) / 1e6)
}

// charge is what a request takes from a budget: its cost, or else its tokens.
func (c *Client) charge(m Model, used counted) charge {
	if dollars := c.cost(m, used); dollars != nil {
		return charge{cents: *dollars * 100}
	}
	rate := max(c.settings.UnpricedTokensPerCent, 1)
	return charge{cents: float64(used.Input+used.Output) / float64(rate), tokensPerCent: rate}
}

// metered sends a request if the budgets can pay for its prompt, and then books what it used.
func (c *Client) metered(account Account, m Model, promptTokens int, send func() (counted, error)) error {
	held := c.charge(m, counted{Input: promptTokens})
	if err := reserve(account.Budgets, held); err != nil {
		return err
	}
	start := time.Now()
	used, err := send()
	if err != nil {
		spend(account.Budgets, -held.cents)
		return err
	}
	// Gemini bills thinking as output, and counts it only in the total.
	used.Output = max(used.Output, used.Total-used.Input, 0)
	used.Input = cmp.Or(max(used.Input, 0), promptTokens)
	spend(account.Budgets, c.charge(m, used).cents-held.cents)
	if account.Spent != nil {
		account.Spent(catalog.Usage{
			Agent: account.Agent, Model: m.String(), InputTokens: used.Input, OutputTokens: used.Output,
			Seconds: time.Since(start).Round(time.Millisecond).Seconds(), Cost: c.cost(m, used),
		})
	}
	return nil
}
