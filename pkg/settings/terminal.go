package settings

// Terminal governs charts and the REPL.
type Terminal struct {
	ChartBars     int  `setting:"chart_bars" workspace:"lower" help:"the most bars in a chart on a terminal"`
	ChartFileBars int  `setting:"chart_file_bars" workspace:"lower" help:"the most bars in a chart file"`
	ChartFileRows int  `setting:"chart_file_rows" workspace:"lower" help:"the most rows drawn in a chart file"`
	AutoPager     bool `setting:"auto_pager" workspace:"any" help:"open a long or wide result in the REPL's pager at once"`
	PromptHistory int  `setting:"prompt_history" workspace:"lower" help:"entries that the REPL recalls; 0 stores none"`
}

func defaultTerminal() Terminal {
	return Terminal{ChartBars: 40, ChartFileBars: 100, ChartFileRows: 50_000, PromptHistory: 2000}
}
