export const enum LineOpcode {
  Extended,
  Copy,
  AdvancePc,
  AdvanceLine,
  SetFile,
  ConstAddPc = 8,
  FixedAdvancePc,
}

export const enum ExtendedOpcode {
  EndSequence = 1,
  SetAddress,
  DefineFile,
}

export const enum Form {
  Address = 0x01,
  Data2 = 0x05,
  Data4 = 0x06,
  Data8 = 0x07,
  String = 0x08,
  Block = 0x09,
  Data1 = 0x0b,
  StringOffset = 0x0e,
  Unsigned = 0x0f,
  Data16 = 0x1e,
  LineStringOffset = 0x1f,
}
