package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"flyquery/pkg/settings"
)

const fileName = "config.yaml"

// Load layers the settings: the defaults, the user's file, the workspace's,
// the environment, then any flag that is named like a setting. It also returns
// a sentence for each entry of the workspace's file that it would not obey.
func Load(flags *pflag.FlagSet, workspace string) (s settings.Settings, ignored []string, err error) {
	s = settings.Default()
	if path, err := userFile(); err == nil {
		if err := readFile(&s, path); err != nil {
			return s, nil, err
		}
	}
	if workspace != "" {
		if ignored, err = readUntrusted(&s, filepath.Join(workspace, fileName)); err != nil {
			return s, nil, err
		}
	}
	return s, ignored, readInvocation(&s, flags)
}

func userFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "flyquery", fileName), err
}

func readFile(s *settings.Settings, path string) error {
	file := viper.New()
	file.SetConfigFile(path)
	if err := file.ReadInConfig(); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	entries := Entries(s)
	for _, key := range slices.Sorted(slices.Values(file.AllKeys())) {
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.Key == key })
		if i < 0 {
			return fmt.Errorf("%s: there is no setting %q; `flyquery help settings` lists them", path, key)
		}
		if err := entries[i].Set(file.GetString(key)); err != nil {
			return fmt.Errorf("%s: %s cannot be %q: %w", path, key, file.GetString(key), err)
		}
	}
	return nil
}

// readUntrusted takes from a workspace's file only what tightens the user's own settings.
func readUntrusted(s *settings.Settings, path string) (ignored []string, err error) {
	wished := *s
	if err := readFile(&wished, path); err != nil {
		return nil, err
	}
	own := Entries(s)
	for i, e := range Entries(&wished) {
		switch {
		case e.String() == own[i].String():
		case e.tightens(own[i]):
			own[i].field.Set(e.field)
		default:
			ignored = append(ignored, fmt.Sprintf("%s: %s is ignored, as a workspace's file can only tighten privacy and limits; set %s instead", path, e.Key, e.Variable()))
		}
	}
	return ignored, nil
}

func readInvocation(s *settings.Settings, flags *pflag.FlagSet) error {
	given := viper.New()
	given.SetEnvPrefix("flyquery")
	given.AutomaticEnv()
	for _, e := range Entries(s) {
		if flag := flags.Lookup(e.Flag()); flag != nil {
			if err := given.BindPFlag(e.Key, flag); err != nil {
				return err
			}
		}
		if !given.IsSet(e.Key) {
			continue
		}
		if err := e.Set(given.GetString(e.Key)); err != nil {
			return fmt.Errorf("%s cannot be %q: %w", e.Variable(), given.GetString(e.Key), err)
		}
	}
	return nil
}
