print(os.setlocale(), os.setlocale("C"), os.setlocale("POSIX", "time"), os.setlocale("no_such"), os.setlocale(nil, "numeric"))
print(pcall(os.setlocale, "C", "colour"))
print(os.execute() ~= 0, os.execute(nil) ~= 0)
print(os.remove(os.tmpname()))
