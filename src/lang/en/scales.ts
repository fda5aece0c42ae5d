import type { Scale } from "../../text/scales.ts";

export const SCALES: Scale[] = [
  [
    "high",
    "low",
    "quality,resolution,performance,speed,=standard,efficiency,reliability,accuracy,=value,capacity,brightness,contrast,rating,yield,comfort,durability,precision,sensitivity,frame rate,refresh rate,transfer rate,build quality,safety,=pay,morale,profit,water pressure",
    "price,cost,fee,=rate,=charge,room rate,service charge,bill,rent,tax,fare,premium,pricing,price tag,shipping cost,noise,noise level,latency,power consumption,fuel consumption,failure rate,risk,distortion,debt,inflation,unemployment,crime,deductible,markup,maintenance,pollution,ping,interest rate,tuition,commission",
  ],
  [
    "long",
    "short",
    "battery life,life,lifespan,warranty,=range,cord,cable,runtime,shelf life,talk time,standby time,reach,power cord",
    "wait,queue,=line,delay,wait time,waiting time,boot time,load time,delivery time,response time,charging time,commute,startup time,lag,layover,shipping time,hold time,turnaround",
  ],
  [
    "large,big,huge",
    "small,tiny",
    "portion,room,screen,selection,bathroom,bed,serving,capacity,trunk,pool,display,storage,closet,discount,memory,balcony,improvement,variety",
    "bill,fee,gap,stain,crack,delay,flaw,risk,bezel,footprint,loss,dent,drawback,scratch,surcharge",
  ],
  [
    "strong",
    "weak,faint",
    "signal,performance,connection,wifi,suction,frame,magnet,bass,demand,growth,economy,grip,plot,cast,reception,motor,adhesive",
    "odor,odour,chemical smell,plastic smell,stench,aftertaste,glare,vibration",
  ],
  [
    "thick",
    "thin",
    "wall,fabric,material,towel,padding,blanket,mattress,carpet,cushion,insulation,leather,sauce",
    "laptop,phone,tablet,bezel,notebook",
  ],
  [
    "hot,warm",
    "cold,lukewarm",
    "soup,=coffee,food,shower,pizza,=tea,bread,meal,burger",
    "beer,soda,salad,fridge,white wine,ice cream,cola",
  ],
  ["hot", "cool", "", "laptop,phone,charger,battery,processor,adapter"],
  [
    "loud",
    "quiet",
    "speaker,ringer,alarm,ringtone,speakerphone",
    "fan,motor,room,engine,street,air conditioner,fridge,keyboard,dishwasher,drive,cabin,vacuum",
  ],
  ["fast,quick", "slow", "delivery,service,charging,processor,response,autofocus,wifi", "battery drain,drain,wear"],
  ["light,lightweight", "heavy", "laptop,phone,tablet,camera,notebook,vacuum,headphone,stroller", ""],
  ["cheap", "", "price,fare,ticket", "fabric,plastic,material,construction,zipper,feel"],
];
