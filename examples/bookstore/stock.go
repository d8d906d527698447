package main

// Every person and title here is made up. An id is a position in its list, from 1.

type author struct {
	name, country string
	born          int // 0 when unknown
}

var authors = []author{
	{"Odalys Quillfeather", "Spain", 1968},
	{"Barnaby Inkwhistle", "United Kingdom", 1951},
	{"Sunniva Frostmere", "Norway", 1979},
	{"Temperance Oakhollow", "United States", 1944},
	{"Kazuo Papercrane", "Japan", 1972},
	{"Ifeoma Starlantern", "Nigeria", 1985},
	{"Lucien Brumelune", "France", 0},
	{"Maeve Thistlewick", "Ireland", 1990},
	{"Cornelius Dustjacket", "United Kingdom", 1938},
	{"Anjali Moonharbour", "India", 1981},
	{"Wendell Foxglove-Pike", "United States", 1963},
	{"Zoë Marginalia", "Canada", 0},
	{"Hollis Penwhittle", "United States", 1987},
	{"Rosalind Endpaper", "United Kingdom", 1995}, // has no book in the shop
}

type book struct {
	title         string
	author        int
	genre, format string
	cents         int
	pages         int // 0 when unknown
	year          int
	appeal        int // how often it sells, against the others; 0 is never
}

var books = []book{
	{"The Cartographer's Umbrella", 1, "Fiction", "Paperback", 1499, 352, 2016, 9},
	{"Nine Winters in Saltmarrow", 1, "Fiction", "Hardcover", 2600, 428, 2021, 6},
	{"A Ladder for the Tide", 1, "Fiction", "Ebook", 899, 0, 2023, 4},
	{"Murder at Puddlecombe Halt", 2, "Mystery", "Paperback", 1099, 288, 2009, 12},
	{"The Vicar's Second Teapot", 2, "Mystery", "Paperback", 1099, 304, 2012, 8},
	{"Death Among the Marrows", 2, "Mystery", "Paperback", 1199, 276, 2017, 7},
	{"Inspector Tumbrel Retires Again", 2, "Mystery", "Hardcover", 2400, 336, 2023, 10},
	{"The Glacier Kept Receipts", 3, "Mystery", "Hardcover", 2750, 464, 2022, 8},
	{"Cold Harbour, Warm Alibi", 3, "Mystery", "Ebook", 799, 0, 2019, 5},
	{"A Short History of the Doorknob", 4, "History", "Hardcover", 3200, 512, 2004, 3},
	{"Canals of the Imaginary Republic", 4, "History", "Paperback", 1850, 396, 2011, 2},
	{"The Great Turnip Embargo", 4, "History", "Hardcover", 4500, 720, 1998, 0},
	{"Orbit of the Paper Moths", 5, "Science Fiction", "Paperback", 1599, 384, 2018, 11},
	{"The Last Tram to Andromeda", 5, "Science Fiction", "Hardcover", 2800, 448, 2022, 14},
	{"Robots Prefer Rain", 5, "Science Fiction", "Ebook", 699, 212, 2020, 6},
	{"Daughters of the Brass Comet", 6, "Science Fiction", "Hardcover", 2900, 540, 2023, 9},
	{"The Baobab Signal", 6, "Science Fiction", "Paperback", 1650, 368, 2019, 7},
	{"A Crown of Borrowed Thunder", 6, "Fantasy", "Paperback", 1799, 612, 2021, 8},
	{"Sonnets for a Closed Bakery", 7, "Poetry", "Paperback", 1200, 96, 2014, 2},
	{"Fog, Itemised", 7, "Poetry", "Hardcover", 1900, 72, 2020, 0},
	{"The Hedge Witch's Ledger", 8, "Fantasy", "Paperback", 1499, 416, 2020, 13},
	{"Dragons of the Lower Pantry", 8, "Fantasy", "Hardcover", 2500, 480, 2022, 9},
	{"The Selkie Audit", 8, "Fantasy", "Ebook", 999, 0, 2023, 5},
	{"Admirals Who Feared Water", 9, "History", "Hardcover", 3800, 656, 2001, 2},
	{"The Footnote Wars", 9, "History", "Paperback", 1699, 344, 2007, 3},
	{"Forty Ways with One Lentil", 10, "Cooking", "Hardcover", 3400, 264, 2019, 7},
	{"Midnight Chutneys", 10, "Cooking", "Paperback", 2199, 192, 2022, 5},
	{"The Encyclopedia of Toast", 10, "Cooking", "Hardcover", 4500, 584, 2023, 3},
	{"Motel at the End of Tuesday", 11, "Fiction", "Paperback", 1399, 298, 2010, 4},
	{"The Accordion Salesman's Apology", 11, "Fiction", "Hardcover", 2450, 372, 2015, 2},
	{"Gravel Psalms", 11, "Poetry", "Ebook", 599, 64, 2018, 1},
	{"Pip and the Upside-Down Lighthouse", 12, "Children", "Hardcover", 1299, 40, 2017, 8},
	{"The Yak Who Lost Thursday", 12, "Children", "Paperback", 799, 32, 2021, 10},
	{"Goodnight, Forklift", 12, "Children", "Hardcover", 1299, 28, 2023, 6},
	{"The Clockwork Orchard Keeper", 13, "Fantasy", "Paperback", 1599, 392, 2019, 4},
	{"Letters to a Minor Asteroid", 13, "Science Fiction", "Ebook", 499, 148, 2016, 0},
}

type place struct{ city, country string }

// A place that is listed twice has twice the customers.
var places = []place{
	{"London", "United Kingdom"}, {"London", "United Kingdom"}, {"Bristol", "United Kingdom"}, {"Edinburgh", "United Kingdom"},
	{"Boston", "United States"}, {"Portland", "United States"}, {"Chicago", "United States"},
	{"Toronto", "Canada"}, {"Montréal", "Canada"}, {"Dublin", "Ireland"},
	{"Berlin", "Germany"}, {"Hamburg", "Germany"}, {"Lyon", "France"},
}

var (
	givenNames = []string{
		"Ada", "Bram", "Cleo", "Dario", "Elodie", "Farid", "Greta", "Hugo", "Imani", "Jonas", "Keiko", "Lars",
		"Mira", "Nils", "Oona", "Pavel", "Quinn", "Rhea", "Soren", "Tilda", "Umar", "Vera", "Wren", "Yusuf",
	}
	familyNames = []string{
		"Applequill", "Bramblewhisk", "Candlewick", "Dogear", "Elderfern", "Fablewood", "Gingersnap", "Hazelpage",
		"Inglenook", "Jumblebee", "Kettlewhistle", "Larkspindle", "Mossbutton", "Nettlepip", "Otterwhim",
		"Pebblewink", "Quincewell", "Rainbarrel", "Snowthimble", "Teaselcup",
	}
)
