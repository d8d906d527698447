package english

import (
	_ "embed"
	"slices"
	"strings"
)

// Class is a word's part of speech with its broad kind of meaning, such as "noun person" or "verb motion". It is empty for a word that is not known.
type Class string

// classes holds two indexes into classNames for each word of the dictionary. words/classify.py writes it.
//
//go:embed words/classes.bin
var classes string

// classNames lists WordNet's lexicographer files, by their numbers.
var classNames = strings.Split("adjective,adjective of,adverb,noun general,noun act,noun animal,noun artifact,noun attribute,noun body,noun cognition,"+
	"noun communication,noun event,noun feeling,noun food,noun group,noun location,noun motive,noun object,noun person,noun phenomenon,noun plant,"+
	"noun possession,noun process,noun quantity,noun relation,noun shape,noun state,noun substance,noun time,verb body,verb change,verb cognition,"+
	"verb communication,verb competition,verb consumption,verb contact,verb creation,verb emotion,verb motion,verb perception,verb possession,"+
	"verb social,verb stative,verb weather,adjective", ",")

// ClassOf gives the class in which a folded word is most often used. A plural counts as a noun if it can be one.
func ClassOf(word string) Class {
	if Singular(word) != word && !Participle(word) && NounClass(word) != "" {
		return NounClass(word)
	}
	return classAt(word, 0)
}

// NounClass gives the class that a word has as a noun.
func NounClass(word string) Class { return classAt(word, 1) }

func classAt(word string, offset int) Class {
	if i, found := place(word); found && int(classes[2*i+offset]) < len(classNames) {
		return Class(classNames[classes[2*i+offset]])
	}
	return ""
}

// Part gives the part of speech.
func (c Class) Part() string {
	part, _, _ := strings.Cut(string(c), " ")
	return part
}

// place finds a word, or the one of which it is a form, in the dictionary.
func place(word string) (int, bool) {
	for _, form := range append([]string{word, Singular(word)}, bases(word)...) {
		if i, found := slices.BinarySearch(dictionary(), form); found {
			return i, true
		}
	}
	return 0, false
}
