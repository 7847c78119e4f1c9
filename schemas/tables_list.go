package schemas

// Version is that of the results schema. A table or a column that is added after
// a release says that it is there since the next one.
const Version = 3

// ResultTables are the tables beside [RunsTable], without the fields that say
// which run a row belongs to; see [Table.Stored] and [Table.Labelled].
var ResultTables = []Table{
	settingsTable,
	warningsTable,
	checksTable,
	sourcesTable,
	sourceColumnsTable,
	droppedTable,
	groupsTable,
	degreesTable,
	mixingTable,
	estimatesTable,
	verdictsTable,
	predictionsTable,
	periodsTable,
	recentTable,
	changePointsTable,
	segmentsTable,
	segmentSharesTable,
	firstLinksTable,
	endingsTable,
	attachmentRatiosTable,
	attachmentBinsTable,
	attachmentHistoryTable,
	slicesTable,
	contrastsTable,
	exposureTable,
	fitnessTable,
	linkModelTable,
	linkTermsTable,
	linkApparentTable,
	linkBacktestTable,
	tuningTable,
	tuningGroupsTable,
	tuningPairsTable,
	tuningDegreesTable,
}

// resultTable is empty for a run that found nothing.
func resultTable[R any](table Table, rows func(*Result) []R) Table {
	return newTable(table, func(record *Record) []R {
		if record.Result == nil {
			return nil
		}
		return rows(record.Result)
	})
}

// stepTable is empty where its step did not run.
func stepTable[Step, R any](table Table, step func(*Result) *Step, rows func(*Step) []R) Table {
	return resultTable(table, func(result *Result) []R {
		if step(result) == nil {
			return nil
		}
		return rows(step(result))
	})
}
