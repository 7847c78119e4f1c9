package formats

import (
	"context"
	"fmt"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/delta"
	"github.com/kindred/kindred/connectors/iceberg"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
)

// folderFinder is [location.IsFolder], or a listing's faster form of it.
type folderFinder func(ctx context.Context, path string) (bool, error)

// readTable returns the Delta or Iceberg table that a request names; nil if it names none.
func readTable(ctx context.Context, request *connectors.Request) (_ *parquet.Table, err error) {
	format := request.Format
	switch {
	case config.IsCatalog(request.From) || iceberg.IsMetadataFile(request.From):
		format = config.Iceberg
	case format == "" || format == config.Parquet:
		if format, err = tableFormat(ctx, request.From, location.IsFolder); err != nil {
			return nil, err
		}
	}
	switch {
	case format == config.Delta:
		return delta.Read(ctx, request.From, request.Version)
	case format == config.Iceberg:
		return iceberg.Read(ctx, request)
	case request.Version != nil:
		return nil, fmt.Errorf("%s.version is for Delta and Iceberg tables, and %s is neither", request.Of, request.From)
	}
	return nil, nil
}

// tableFormat returns Delta or Iceberg if a folder is such a table.
func tableFormat(ctx context.Context, folder string, isFolder folderFinder) (config.Format, error) {
	if found, err := isFolder(ctx, location.Join(folder, delta.LogFolder)); found || err != nil {
		return config.Delta, err
	}
	if found, err := isFolder(ctx, location.Join(folder, iceberg.MetadataFolder)); !found {
		return "", err
	}
	if found, err := iceberg.IsTable(ctx, folder); !found {
		return "", err
	}
	return config.Iceberg, nil
}

// honourLogs narrows the folder of a Spark stream to its committed files, and
// refuses any other search among files that a log governs. One file, named
// outright, means just that file.
func honourLogs(ctx context.Context, request *connectors.Request, listing *location.Listing, isParquet bool) error {
	if !listing.Searched {
		return nil
	}
	isStream, err := listing.HasFolder(ctx, location.Join(request.From, streamLog))
	switch {
	case err != nil:
		return err
	case isStream:
		listing.Files, err = committedFiles(ctx, request.From, listing.Files)
		return err
	}
	return refuseManagedFiles(ctx, request, listing, isParquet)
}

// refuseManagedFiles fails if files were found in a folder whose log says which of
// them count: it keeps deleted and uncommitted rows in files that look like the rest.
func refuseManagedFiles(ctx context.Context, request *connectors.Request, listing *location.Listing, isParquet bool) error {
	checked := map[string]bool{}
	for _, file := range listing.Files {
		for folder := location.Parent(file.Path); !checked[folder]; folder = location.Parent(folder) {
			checked[folder] = true
			kind, err := managedKind(ctx, folder, listing.HasFolder, isParquet)
			switch advice := "set " + request.Of + ".from to that folder"; {
			case err != nil:
				return err
			case kind == hudi:
				advice = "Hudi is not supported, so export it to plain Parquet"
				fallthrough
			case kind != "":
				return fmt.Errorf("%s is %s, and only its log says which rows count; %s", folder, kind, advice)
			}
		}
	}
	return nil
}

const hudi = "a Hudi table"

func managedKind(ctx context.Context, folder string, isFolder folderFinder, isParquet bool) (string, error) {
	if found, err := isFolder(ctx, location.Join(folder, streamLog)); found || err != nil {
		return "the output of a Spark stream", err
	}
	if !isParquet {
		return "", nil
	}
	if found, err := isFolder(ctx, location.Join(folder, ".hoodie")); found || err != nil {
		return hudi, err
	}
	format, err := tableFormat(ctx, folder, isFolder)
	return map[config.Format]string{config.Delta: "a Delta Lake table", config.Iceberg: "an Iceberg table"}[format], err
}
