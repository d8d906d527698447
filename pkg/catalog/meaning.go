package catalog

// Fact is something known about the data, with how it is known. The zero Fact says nothing.
type Fact[T any] struct {
	Value  T      `json:"value"`
	Basis  Basis  `json:"basis"`
	Reason string `json:"reason,omitempty"` // the evidence, as a phrase that quotes no cell
}

// Known reports whether the fact says anything. A user may state the zero value, to deny what the data suggests.
func (f Fact[T]) Known() bool { return f.Basis != "" }

// Guess reports whether an answer that rests on the fact should say so.
func (f Fact[T]) Guess() bool { return f.Basis == Guessed || f.Basis == Proposed }

// Basis says how a fact is known.
type Basis string

// The bases, strongest first. A stated fact outlives loads and renames.
const (
	Stated   Basis = "stated"   // by the user
	Shown    Basis = "shown"    // by the values
	Proposed Basis = "proposed" // by the describe agent, which is a guess too
	Guessed  Basis = "guessed"  // from names
)

// Statement is one thing that a user has said of a table or column, from which its facts are set.
type Statement struct {
	// Fact is named as the flag of `flyquery tables annotate` or `flyquery calendar` is, with _ for -.
	Fact string `json:"fact"`
	// Values are the fact's values. With none, the statement denies what the data suggests.
	Values []string `json:"values,omitempty"`
	// Proposed says that the describe agent said it, and no user.
	Proposed bool `json:"proposed,omitempty"`
}

// TableMeaning is what a table's rows are. The columns that it names are the table's own.
type TableMeaning struct {
	Row Fact[string]   `json:"row,omitzero"` // what one row is, in the singular: "order line"
	Key Fact[[]string] `json:"key,omitzero"` // the columns that together tell the rows apart
	// Entities are the things that repeat down the table, such as the order of an order line.
	Entities Fact[[]Entity] `json:"entities,omitzero"`
	Date     Fact[string]   `json:"date,omitzero"` // the column that says when a row happened
	// RivalDates are about as likely as a guessed Date. Where they give another result, ask.
	RivalDates []string         `json:"rival_dates,omitempty"`
	Totals     Fact[[]TotalRow] `json:"totals,omitzero"`
	Periods    Fact[Periods]    `json:"periods,omitzero"`
}

// Entity is a thing that has several rows in a table.
type Entity struct {
	Name  string `json:"name"` // singular
	Key   string `json:"key"`
	Label string `json:"label,omitempty"` // the column that names one
	// Columns are those with one value for each entity, though an export may fill it in on only one of its rows.
	Columns []string `json:"columns,omitempty"`
}

// TotalRow marks the rows that add up others: those whose Column holds Label.
type TotalRow struct {
	Column string `json:"column"`
	Label  string `json:"label"`
}

// Periods are columns that each hold the same measure for another period, such as 2021 and 2022.
type Periods struct {
	Columns []string `json:"columns"`
	Labels  []string `json:"labels"`  // each column's period: a year, a first day as YYYY-MM-DD, or a name such as Q1
	Period  string   `json:"period"`  // the long view's column of periods: year, quarter, month or date
	Kind    Kind     `json:"kind"`    // of the labels: integer, date or text
	Measure string   `json:"measure"` // the long view's column of values
}

// ColumnMeaning is what a column's values are. The columns that it names are of the same table.
type ColumnMeaning struct {
	Role    Fact[Role]       `json:"role,omitzero"`
	Concept Fact[Concept]    `json:"concept,omitzero"`
	Adds    Fact[Additivity] `json:"adds,omitzero"` // unknown for a number whose name and values do not tell
	Unit    Fact[Unit]       `json:"unit,omitzero"`
	// Positive says, for an amount that has both signs, whether a value above zero is money in or out.
	Positive Fact[Direction] `json:"positive,omitzero"`
	Holds    Fact[Content]   `json:"holds,omitzero"`   // of text that stands for something else
	Missing  Fact[[]string]  `json:"missing,omitzero"` // placeholders, such as N/A, as they are stored
	Flag     Fact[Flag]      `json:"flag,omitzero"`
	Code     Fact[Code]      `json:"code,omitzero"`
	Event    Fact[Event]     `json:"event,omitzero"` // of a date
}

// Role is the part that a column plays in questions.
type Role string

// The roles.
const (
	RoleKey      Role = "key"   // identifies a row, here or elsewhere
	RoleLabel    Role = "label" // what a person knows a row by
	RoleCategory Role = "category"
	RoleFlag     Role = "flag"
	RoleDate     Role = "date" // by its type, or by what it Holds
	RoleYear     Role = "year" // a year held as a number
	RoleMeasure  Role = "measure"
)

// Concept is what business calls a column, whatever its header says. A table has at most one column of each.
type Concept string

// The concepts. Where no column is revenue, price × quantity is; where none is profit, revenue less cost is.
const (
	ConceptRevenue       Concept = "revenue" // what a row sold for
	ConceptPrice         Concept = "price"   // of one unit
	ConceptQuantity      Concept = "quantity"
	ConceptDiscount      Concept = "discount"
	ConceptCost          Concept = "cost" // of all the goods of a row
	ConceptUnitCost      Concept = "unit_cost"
	ConceptProfit        Concept = "profit"
	ConceptSize          Concept = "size" // says how big a row is, in a table with no revenue
	ConceptDue           Concept = "due"  // a row is late when its ConceptDone is after this date
	ConceptDone          Concept = "done"
	ConceptEnded         Concept = "ended" // a date or flag that marks a row as no longer active
	ConceptBirth         Concept = "birth"
	ConceptGivenName     Concept = "given_name"
	ConceptFamilyName    Concept = "family_name"
	ConceptFiscalYear    Concept = "fiscal_year"
	ConceptFiscalQuarter Concept = "fiscal_quarter"
)

// Additivity says how the values of several rows make one.
type Additivity struct {
	Rule AddRule `json:"rule"`
	// Per holds, for AddsOnce, the parent's key; for AddsLast, the columns that tell one series from another, such as an account.
	Per []string `json:"per,omitempty"`
	// Change is, for AddsLast, the column by which a running balance moves, less Outflow where there is a column for that.
	Change  string `json:"change,omitempty"`
	Outflow string `json:"outflow,omitempty"`
	// For AddsRatio, a value is Scale × Numerator / Denominator.
	Numerator   string  `json:"numerator,omitempty"`
	Denominator string  `json:"denominator,omitempty"`
	Scale       float64 `json:"scale,omitempty"`
}

// AddRule is a way of adding.
type AddRule string

// The rules.
const (
	AddsSum     AddRule = "sum"
	AddsAverage AddRule = "average" // a price or an age, whose sum is given only when asked for outright
	AddsLast    AddRule = "last"    // a balance or a stock level: each series' value on its last date
	AddsRatio   AddRule = "ratio"   // worked out again from the sums of its parts
	AddsOnce    AddRule = "once"    // repeated on each row of a parent, and counted once for it
	AddsNever   AddRule = "never"   // a latitude or a rank
)

// Unit is what a number measures.
type Unit struct {
	Kind UnitKind `json:"kind"`
	// Name is a currency's ISO code or sign, if it is known, or a unit of time such as "minute".
	Name string `json:"name,omitempty"`
	// Column holds each row's currency.
	Column string `json:"column,omitempty"`
}

// UnitKind is a family of units.
type UnitKind string

// The kinds of unit.
const (
	UnitMoney    UnitKind = "money"
	UnitPercent  UnitKind = "percent"  // 12.5 is 12.5%
	UnitFraction UnitKind = "fraction" // 0.125 is 12.5%
	UnitDuration UnitKind = "duration"
)

// Direction is the way that money moves.
type Direction string

// The directions.
const (
	MoneyIn  Direction = "in"
	MoneyOut Direction = "out"
)

// Content is what most values of a column of text or times stand for.
type Content struct {
	Form Form `json:"form"`
	// Layout is, for dates and clock times, their strptime format; for lists, the separator.
	Layout string `json:"layout,omitempty"`
	// Notes counts the filled rows that hold something else, such as "see invoice" among numbers.
	Notes int64 `json:"notes,omitempty"`
}

// Form is a kind of Content.
type Form string

// The forms.
const (
	FormNumber   Form = "number"
	FormDate     Form = "date"
	FormClock    Form = "clock"    // a time of day
	FormDuration Form = "duration" // a length of time, as h:mm or h:mm:ss
	FormList     Form = "list"
)

// Flag holds the stored values that say yes and no. Any other says neither.
type Flag struct {
	Yes []string `json:"yes"`
	No  []string `json:"no,omitempty"`
}

// Code is a public list whose members have both a code and a name.
type Code string

// The lists.
const (
	CodeCountry  Code = "country"
	CodeUSState  Code = "us_state"
	CodeCurrency Code = "currency"
)

// Event is what happened on a date. A question about it, its amounts or its statuses is placed in time by that date.
type Event struct {
	Name    string   `json:"name"`              // such as "close" or "shipped"
	Amounts []string `json:"amounts,omitempty"` // the columns that are filled when the date is
	// The date is filled when the column Status holds one of Values.
	Status string   `json:"status,omitempty"`
	Values []string `json:"values,omitempty"`
}

// ByConcept returns the table's column of that concept, or nil.
func (t *Table) ByConcept(concept Concept) *Column {
	for i, c := range t.Columns {
		if c.Meaning.Concept.Value == concept {
			return &t.Columns[i]
		}
	}
	return nil
}
