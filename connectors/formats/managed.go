package formats

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/kindred/kindred/connectors/location"
)

// refuseManagedFiles fails if files lie in a table whose log says which of them
// count: it keeps deleted and uncommitted rows in files that look like the rest.
// One file, named outright, means just that file.
func refuseManagedFiles(ctx context.Context, listing *location.Listing, isParquet bool) error {
	if !listing.Searched {
		return nil
	}
	checked := map[string]bool{}
	for _, file := range listing.Files {
		for folder := location.Parent(file.Path); !checked[folder]; folder = location.Parent(folder) {
			checked[folder] = true
			has := func(name string) bool { return listing.HasFolder(ctx, location.Join(folder, name)) }
			var kind string
			switch {
			case !isParquet:
			case has("_delta_log"):
				kind = "a Delta Lake"
			case has(".hoodie"):
				kind = "a Hudi"
			case has("metadata") && isIceberg(ctx, folder):
				kind = "an Iceberg"
			}
			if kind != "" {
				return fmt.Errorf("%s is %s table, whose files may hold deleted or rewritten rows; export it to plain Parquet", folder, kind)
			}
		}
	}
	return nil
}

var icebergMetadata = regexp.MustCompile(`^(v\d+|\d+-[0-9a-f-]+)(\.gz)?\.metadata\.json(\.gz)?$`)

func isIceberg(ctx context.Context, folder string) bool {
	files, _ := location.Children(ctx, location.Join(folder, "metadata"))
	return slices.ContainsFunc(files, func(file location.File) bool { return icebergMetadata.MatchString(path.Base(file.Path)) })
}
