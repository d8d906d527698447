package ask

import (
	"slices"

	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/fit"
)

// pattern is a worked example on the two tables of the generation template.
type pattern struct {
	cue           fit.Cue // empty for one that suits any question
	joins         bool
	question, sql string
}

const goatsOfFarms = " FROM goat JOIN farm ON goat.farm_id = farm.farm_id "

// patterns come in the order in which they are preferred.
var patterns = []pattern{
	{fit.Negation, false, "Which farms do not have any goat?", "SELECT farm_name FROM farm WHERE farm_id NOT IN (SELECT farm_id FROM goat)"},
	{fit.Both, false, "Which valleys have both farms over 90 acres and farms under 5 acres?", "SELECT valley FROM farm WHERE acres > 90 INTERSECT SELECT valley FROM farm WHERE acres < 5"},
	{fit.VersusAll, false, "Which farms are larger than the average?", "SELECT farm_name FROM farm WHERE acres > (SELECT avg(acres) FROM farm)"},
	{fit.Period, false, "How many goats were born in each month of 2020?", "SELECT date_trunc('month', born) AS month, count(*) FROM goat WHERE year(born) = 2020 GROUP BY 1 ORDER BY 1"},
	{fit.MostCommon, false, "What is the most common breed of goat?", "SELECT breed FROM goat GROUP BY breed ORDER BY count(*) DESC LIMIT 1"},
	{fit.MostCommon, true, "What is the name of the farm with the most goats?", "SELECT farm.farm_name" + goatsOfFarms + "GROUP BY farm.farm_id, farm.farm_name ORDER BY count(*) DESC LIMIT 1"},
	{fit.Threshold, false, "Which valleys have at least two farms?", "SELECT valley FROM farm GROUP BY valley HAVING count(*) >= 2"},
	{fit.Threshold, true, "Names of the farms that have more than 3 goats?", "SELECT farm.farm_name" + goatsOfFarms + "GROUP BY farm.farm_id, farm.farm_name HAVING count(*) > 3"},
	{fit.Sorting, false, "List the names of farms in ascending order of size.", "SELECT farm_name FROM farm ORDER BY acres ASC"},
	{fit.Breakdown, false, "Show each breed and its number of goats.", "SELECT breed, count(*) FROM goat GROUP BY breed"},
	{fit.Breakdown, true, "What is the average weight of goats for each farm?", "SELECT farm.farm_name, avg(goat.kilos)" + goatsOfFarms + "GROUP BY farm.farm_id, farm.farm_name"},
	{fit.Superlative, false, "What is the breed of the heaviest goat?", "SELECT breed FROM goat ORDER BY kilos DESC LIMIT 1"},
	{fit.Distinction, false, "How many different breeds are there?", "SELECT count(DISTINCT breed) FROM goat"},
	{"", true, `What are the breeds of the goats in the valley "Elm"?`, "SELECT goat.breed" + goatsOfFarms + "WHERE farm.valley = 'Elm'"},
	{"", false, "What are the name and valley of all farms?", "SELECT farm_name, valley FROM farm"},
}

// patternsFor picks the examples whose wording a question shares. A small model copies the last one most, so the best comes last.
func patternsFor(question string, joins bool) []agent.Pattern {
	const most = 4
	var picked []agent.Pattern
	for _, p := range patterns {
		if len(picked) < most && (joins || !p.joins) && (p.cue == "" || p.cue.In(question)) {
			picked = append(picked, agent.Pattern{Question: p.question, SQL: p.sql})
		}
	}
	slices.Reverse(picked)
	return picked
}
