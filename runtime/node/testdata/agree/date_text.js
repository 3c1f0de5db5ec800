for (const date of [new Date(1.7e12), new Date(1.72e12), new Date(NaN)]) console.log(`${date}`, date.toTimeString(), Date.parse(date));
