package tensor

// labelList is the labels of an axis.
type labelList struct {
	texts []string
}

func newLabelList(texts []string) *labelList {
	if texts == nil {
		return nil
	}
	return &labelList{texts: texts}
}
