package main

import (
	"os"
	"runtime/pprof"
	"strconv"
	"time"
)

func init() {
	if p := os.Getenv("ZZPROF"); p != "" && os.Args[1] == os.Getenv("ZZCMD") {
		f, _ := os.Create(p)
		pprof.StartCPUProfile(f)
		n, _ := strconv.Atoi(os.Getenv("ZZSEC"))
		time.AfterFunc(time.Duration(n)*time.Second, pprof.StopCPUProfile)
	}
}
