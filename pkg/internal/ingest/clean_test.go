package ingest_test

import (
	"archive/zip"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
)

func TestAKeyReplacesRows(t *testing.T) {
	t.Parallel()
	const jan, feb = "Bill No,state\n1,open\n2,open\n,lost\n", "Bill No,state\n2,paid\n3,open\n,found\n"
	const both = "(bill_no,state,source_file): 1,open,jan.csv / ,lost,jan.csv / 2,paid,feb.csv / 3,open,feb.csv / ,found,feb.csv"
	b, keyed := newBench(t), catalog.LoadOptions{Key: []string{"Bill No"}}
	b.load("", request{Table: "t", Load: keyed}, "jan.csv", jan)
	b.load("rows_replaced", request{Table: "t", Append: true, Strict: true}, "feb.csv", feb)
	b.load("rows_replaced", request{Table: "u", Load: keyed}, "jan.csv", jan, "feb.csv", feb)
	b.expect("t"+both, "u"+both)
	b.refuse("several rows of one file", request{Table: "t", Append: true, Strict: true}, "mar.csv", "Bill No,state\n4,open\n4,paid\n")
	b.refuse(`--key: unknown column "bill_no"`, request{Load: keyed}, "other.csv", "a\n1\n")
}

func TestRepeatedRowsAreDropped(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.load("duplicates_dropped", request{Table: "t", Load: catalog.LoadOptions{Dedupe: true}}, "jan.csv", "crop,kg\nrye,\noat,1\nrye,\n")
	b.load("duplicates_dropped", request{Table: "t", Append: true}, "feb.csv", "crop,kg\noat,1.0\noat,2\n")
	b.expect("t(crop,kg,source_file): rye,,jan.csv / oat,1,jan.csv / oat,2,feb.csv")
}

func TestUnpivoting(t *testing.T) {
	t.Parallel()
	b, long := newBench(t), catalog.LoadOptions{Unpivot: []string{"2023.."}, NamesTo: "Year", ValuesTo: "kg"}
	b.load("total_left_out unpivoted", request{Load: long}, "t.csv", "crop,2023,2024\noat,1,2.5\nrye,3,\nTotal,4,2.5\n")
	b.load("unpivoted", request{Table: "t", Append: true}, "u.csv", "crop,2023,2024,2025\npea,5,6,7\n")
	b.expect("t(crop,year,kg,source_file): oat,2023,1.0,t.csv / oat,2024,2.5,t.csv / rye,2023,3.0,t.csv / rye,2024,,t.csv / pea,2023,5.0,u.csv / pea,2024,6.0,u.csv / pea,2025,7.0,u.csv")
	b.refuse(`--unpivot: unknown column "2023"`, request{Load: long}, "v.csv", "crop,2022\noat,1\n")
	b.refuse("--names-to", request{Load: catalog.LoadOptions{Unpivot: []string{"a"}}}, "v.csv", "name,a\noat,1\n")
}

func TestCleaningIsRemembered(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	cleaned := catalog.LoadOptions{Coerce: map[string]string{"KG": "number"}, Map: map[string]map[string]string{"Crop": {"oats": "oat"}}}
	b.load("values_coerced", request{Load: cleaned}, "t.csv", "Crop,KG\noat,1\noats,lots\n")
	b.load("values_coerced", request{Strict: true}, "t.csv", "Crop,KG\noats,2\nrye,some\n")
	b.expect("t(crop,kg): oat,2 / rye,")
	b.refuse(`--map: unknown column "crop"`, request{Load: catalog.LoadOptions{Map: cleaned.Map}}, "u.csv", "a\n1\n")
}

func TestAnArchiveIsLikeAFolder(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.write("in/crops.csv", "crop\noat\n", "in/2023.csv", "mm\n7\n", "in/2024.csv", "mm\n8\n")
	path := filepath.Join(b.dir, "rain.zip")
	file, err := os.Create(path)
	b.must(err)
	archive := zip.NewWriter(file)
	b.must(errors.Join(archive.AddFS(os.DirFS(filepath.Join(b.dir, "in"))), archive.Close(), file.Close()))
	b.load("", request{Paths: []string{path}})
	b.expect("rain(mm,source_file): 7,rain.zip#2023.csv / 8,rain.zip#2024.csv", "crops(crop): oat")
}

func TestADatabaseBringsItsKeysAndItsJournal(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	path := filepath.Join(b.dir, "farm.db")
	db, err := sql.Open("sqlite3", path+"?_journal_mode=WAL")
	b.must(err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE People (n INTEGER PRIMARY KEY, name); CREATE TABLE plots (kg, Tenant REFERENCES people);
		INSERT INTO people VALUES (1, 'Al'), (2, 'Bo'); INSERT INTO plots VALUES (5, 2)`)
	b.must(err)
	b.load("", request{Paths: []string{path}})
	_, err = db.Exec("INSERT INTO plots VALUES (6, 1)")
	b.must(err)
	b.load("", request{Paths: []string{path}})
	b.expect("people(n,name): 1,Al / 2,Bo", "plots(kg,tenant): 5,2 / 6,1")
	known, err := b.space.Catalog(t.Context())
	b.must(err)
	if r := known.Relations; len(r) != 1 || r[0].String() != "plots.tenant = people.n" || r[0].Kind != catalog.RelationDeclared || !r[0].Usable {
		t.Errorf("got the joins %+v", r)
	}
}

func TestOneTableIsAskedOfTwo(t *testing.T) {
	t.Parallel()
	const report = "crop,kg,lots\noat,1,2\n\nname,age\nAl,30\nBo,40\n"
	b := newBench(t)
	b.load("another_table", request{}, "report.csv", report)
	b.load("another_table", request{Table: "t"}, "report.csv", report)
	b.expect("report(crop,kg,lots): oat,1,2", "report_name(name,age): Al,30 / Bo,40", "t(crop,kg,lots): oat,1,2")
}

func TestAFileThatChangesWhileItIsRead(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	grow := func(e event.Event) {
		if started, ok := e.(event.Started); ok && started.Stage == "load" {
			b.write("t.csv", "n\n1\n2\n")
		}
	}
	b.load("file_changed", request{Events: grow}, "t.csv", "n\n1\n")
}
