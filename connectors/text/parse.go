package text

import (
	"fmt"
	"slices"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// batchFields limits a batch, so that its fields stay in the cache until they
// are decoded.
const batchFields = 6 << 10

// A parser turns chunks into batches, for one worker.
type parser struct {
	request *connectors.Request
	worker  int
	sink    connectors.Sink
	offsets *offsets

	table *table
	splitter
	times connectors.TimeReader
	batch schemas.Batch
}

func newParser(request *connectors.Request, worker int, sink connectors.Sink, offsets *offsets) *parser {
	return &parser{request: request, worker: worker, sink: sink, offsets: offsets, times: connectors.TimeReader{Rules: request.Times}}
}

// parse hands a chunk's rows to the sink, from the offset room if that was
// reserved. The rows before a bad one go too: the sink may fault one of them.
func (p *parser) parse(table *table, cut chunk, room int64) error {
	p.table = table
	p.splitter = splitter{dialect: table.dialect, text: cut.text, fields: p.fields}
	p.batch.Origin = schemas.Origin{Name: table.name, Part: table.part, Lines: true, First: cut.line, Steps: p.batch.Origin.Steps}
	var done int64
	for p.more() {
		fault := p.splitRows()
		if err := p.decode(); err != nil {
			fault = err
		}
		if rows := int64(p.batch.Rows); rows > 0 {
			if p.batch.Offset = room + done; room == unreserved {
				p.batch.Offset = p.offsets.claim(rows)
			}
			done += rows
			if err := p.sink(p.worker, &p.batch); err != nil {
				return err
			}
		}
		if fault != nil {
			return fault
		}
	}
	table.rows.Add(done)
	p.offsets.gaps.Add(cut.lines - done)
	return nil
}

// splitRows gathers the fields of a batch's rows, the same number for each.
func (p *parser) splitRows() (fault error) {
	width, steps := p.table.columns.Count, p.batch.Origin.Steps[:0]
	p.fields = p.fields[:0]
	for p.more() && len(p.fields) < batchFields {
		start, step := len(p.fields), p.lines
		err := p.record()
		isRow := len(p.fields)-start == width && !p.table.screen.suspects(p.bytes(p.fields[start]))
		if err == nil && !isRow {
			if isRow, err = p.vet(p.fields[start:]); isRow {
				p.fields = p.fields[:start+width]
			} else {
				p.fields = p.fields[:start]
			}
		}
		if err != nil {
			fault = p.table.errorAt(p.batch.Origin.First+int64(step), err)
			break
		}
		if isRow {
			steps = append(steps, uint32(step))
		}
	}
	p.batch.Rows, p.batch.Origin.Steps = len(steps), steps
	return fault
}

// decode fills the batch's columns. It cuts the batch short before the first
// bad value, and returns what is wrong with that.
func (p *parser) decode() (fault error) {
	batch, table := &p.batch, p.table
	for role := range schemas.Roles {
		if !p.request.Reads(table.layout, role) {
			continue
		}
		var good int
		var err error
		if role == schemas.Time {
			good, err = p.decodeTimes()
		} else {
			good, err = p.decodeCells(role)
		}
		if err != nil {
			fault = table.errorAt(batch.Origin.Position(good), fmt.Errorf("%s: %w", table.columnName(role), err))
			batch.Rows = good
		}
	}
	for role := range batch.Columns {
		column := &batch.Columns[role]
		column.Cells = column.Cells[:min(len(column.Cells), batch.Rows)]
	}
	batch.Times = p.times.Column
	batch.Times.Ticks = batch.Times.Ticks[:min(len(batch.Times.Ticks), batch.Rows)]
	batch.Origin.Steps = batch.Origin.Steps[:batch.Rows]
	return fault
}

func (p *parser) decodeTimes() (good int, err error) {
	p.times.Reset()
	width, column := p.table.columns.Count, p.table.layout[schemas.Time]
	for row := range p.batch.Rows {
		at := row*width + column
		if err := p.times.Text(p.text[p.fields[at].from:p.fields[at+p.table.clockFields].to]); err != nil {
			return row, err
		}
	}
	return p.batch.Rows, nil
}

func (p *parser) decodeCells(role schemas.Role) (good int, err error) {
	table, text, fields := p.table, p.text, p.fields
	cells := slices.Grow(p.batch.Columns[role].Cells[:0], p.batch.Rows)[:p.batch.Rows]
	p.batch.Columns[role] = schemas.Column{Cells: cells, Buffer: text}
	if role == schemas.ID && table.numbered {
		for row := range cells {
			cells[row] = schemas.Cell(p.batch.Origin.Position(row) - table.firstLine + 1)
		}
		return len(cells), nil
	}
	isID := role == schemas.Source || role == schemas.Target || role == schemas.ID
	width, column := table.columns.Count, table.layout[role]
	for row := range cells {
		field := fields[row*width+column]
		value := text[field.from:field.to]
		if number, ok := connectors.Digits(value); ok && (value[0] != '0' || len(value) == 1) {
			cells[row] = schemas.Cell(number)
		} else if isOrdinary(value) {
			cells[row] = schemas.TextCell(int(field.from), len(value))
		} else if cells[row], err = mendCell(text, field, isID); err != nil {
			return row, err
		}
	}
	if table.size != nil && isID {
		return table.size.checkIndexes(&p.batch.Columns[role], column)
	}
	return len(cells), nil
}
